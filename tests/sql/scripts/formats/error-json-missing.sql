CREATE TABLE t (id INT, a INT, s STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/bad-json-missing.jsonl',
  'format' = 'json',
  'json.fail-on-missing-field' = 'true'
);
SELECT * FROM t;
