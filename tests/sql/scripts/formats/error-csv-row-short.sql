CREATE TABLE t (r ROW<x INT, y STRING>) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/bad-csv-row-short.csv',
  'format' = 'csv'
);
SELECT * FROM t;
