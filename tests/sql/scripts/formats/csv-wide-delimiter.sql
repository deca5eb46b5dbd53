CREATE TABLE t (a STRING, b STRING, c STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-wide-delimiter.csv',
  'format' = 'csv',
  'csv.field-delimiter' = '§'
);
SELECT * FROM t;
