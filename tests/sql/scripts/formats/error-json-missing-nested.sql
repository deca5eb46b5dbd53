CREATE TABLE t (r ROW<x INT, y INT>) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/bad-json-missing-nested.jsonl',
  'format' = 'json',
  'json.fail-on-missing-field' = 'true'
);
SELECT r.x FROM t;
