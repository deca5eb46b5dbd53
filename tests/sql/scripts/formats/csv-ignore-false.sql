-- In a file, this option ignores errors even when it is 'false'.
CREATE TABLE t (a INT, b INT) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-ignore-false.csv',
  'format' = 'csv',
  'csv.ignore-parse-errors' = 'false'
);
SELECT * FROM t;
