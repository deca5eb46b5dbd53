CREATE TABLE t (id INT, a ARRAY<INT>, s ARRAY<STRING>, r ROW<x INT, y STRING>) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-composites-empty-null.csv',
  'format' = 'csv',
  'csv.ignore-parse-errors' = 'true',
  'csv.null-literal' = '',
  'csv.array-element-delimiter' = '|'
);
SELECT id, CAST(a AS STRING) AS a, CAST(s AS STRING) AS s, CARDINALITY(s) AS n, r, r.y FROM t;
