-- A blank line has one field, which is enough for a query that uses one column.
CREATE TABLE t (a STRING, b STRING, c STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-blank-projected.csv',
  'format' = 'csv'
);
SELECT c FROM t;
