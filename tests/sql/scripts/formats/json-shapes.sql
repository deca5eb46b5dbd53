CREATE TABLE t (id INT, a INT, s STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/json-shapes.jsonl',
  'format' = 'json',
  'json.ignore-parse-errors' = 'true'
);
SELECT * FROM t;
