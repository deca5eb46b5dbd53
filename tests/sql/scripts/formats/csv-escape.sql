CREATE TABLE t (a STRING, b STRING, c STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-escape.csv',
  'format' = 'csv',
  'csv.escape-character' = '\',
  'csv.null-literal' = '\N',
  'csv.ignore-parse-errors' = 'true'
);
SELECT * FROM t;
