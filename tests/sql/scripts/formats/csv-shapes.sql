-- Field counts, stray quotes and the three line ends.
CREATE TABLE t (a STRING, b STRING, c STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-shapes.csv',
  'format' = 'csv',
  'csv.ignore-parse-errors' = 'true'
);
SELECT * FROM t;
