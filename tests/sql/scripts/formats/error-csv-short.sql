CREATE TABLE t (a STRING, b STRING, c STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/bad-csv-short.csv',
  'format' = 'csv'
);
SELECT * FROM t;
