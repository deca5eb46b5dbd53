CREATE TABLE t (
  id INT,
  s STRING,
  a TINYINT,
  b SMALLINT,
  c INT,
  d BIGINT,
  e FLOAT,
  f DOUBLE,
  g DECIMAL(5, 2),
  h DECIMAL(30, 3),
  i BOOLEAN
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/json-numbers.jsonl',
  'format' = 'json',
  'json.ignore-parse-errors' = 'true'
);
SELECT * FROM t;
