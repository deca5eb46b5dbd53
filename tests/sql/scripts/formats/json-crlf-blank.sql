CREATE TABLE t (id INT, a INT, s STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/json-crlf-blank.jsonl',
  'format' = 'json'
);
SELECT * FROM t;
