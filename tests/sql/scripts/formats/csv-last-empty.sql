-- A row may end with one more delimiter.
CREATE TABLE t (a STRING, b STRING, c STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-last-empty.csv',
  'format' = 'csv'
);
SELECT * FROM t;
