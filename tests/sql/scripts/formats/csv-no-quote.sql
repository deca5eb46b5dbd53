CREATE TABLE t (a STRING, b STRING, c STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-no-quote.csv',
  'format' = 'csv',
  'csv.disable-quote-character' = 'true',
  'csv.field-delimiter' = '\u0001'
);
SELECT * FROM t;
