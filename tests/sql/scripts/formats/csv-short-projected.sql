-- A short row is an error only if it has fewer fields than the query uses.
CREATE TABLE t (a STRING, b STRING, c STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-short-projected.csv',
  'format' = 'csv'
);
SELECT a, c FROM t;
