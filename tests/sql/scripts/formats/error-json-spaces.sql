CREATE TABLE t (id INT, a INT, s STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/bad-json-spaces.jsonl',
  'format' = 'json'
);
SELECT * FROM t;
