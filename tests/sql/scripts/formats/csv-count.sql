-- A column that the query does not use is not converted.
CREATE TABLE t (a STRING, b INT) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-count.csv',
  'format' = 'csv'
);
SELECT 1 AS n FROM t;
