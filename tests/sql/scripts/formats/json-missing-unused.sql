-- Only the columns that the query uses must be there.
CREATE TABLE t (id INT, a INT, s STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/json-missing-unused.jsonl',
  'format' = 'json',
  'json.fail-on-missing-field' = 'true'
);
SELECT id, a FROM t;
