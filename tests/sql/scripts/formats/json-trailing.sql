-- A line is an object or an array of them; what follows is not read.
CREATE TABLE t (id INT, a INT, s STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/json-trailing.jsonl',
  'format' = 'json'
);
SELECT * FROM t;
