CREATE TABLE t (id INT, a INT, s STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/bad-csv-long-delimiter.csv',
  'format' = 'csv',
  'csv.field-delimiter' = '||'
);
SELECT * FROM t;
