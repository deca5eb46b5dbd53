CREATE TABLE t (a STRING, b STRING, c STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-quote.csv',
  'format' = 'csv',
  'csv.quote-character' = '|',
  'csv.field-delimiter' = '\t'
);
SELECT * FROM t;
