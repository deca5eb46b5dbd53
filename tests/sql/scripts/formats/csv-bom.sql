CREATE TABLE t (a STRING, b STRING, c STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-bom.csv',
  'format' = 'csv'
);
SELECT * FROM t;
