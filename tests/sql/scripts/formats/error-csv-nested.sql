CREATE TABLE t (a INT, m ARRAY<ARRAY<INT>>) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/bad-csv-nested.csv',
  'format' = 'csv'
);
SELECT a FROM t;
