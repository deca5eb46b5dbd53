CREATE TABLE t (a STRING, b STRING, c STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-comments.csv',
  'format' = 'csv',
  'csv.allow-comments' = 'true'
);
SELECT * FROM t;
