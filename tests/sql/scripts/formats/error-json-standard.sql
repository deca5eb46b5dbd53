CREATE TABLE t (id INT, a INT, s STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/bad-json-standard.jsonl',
  'format' = 'json',
  'json.timestamp-format.standard' = 'iso-8601'
);
SELECT * FROM t;
