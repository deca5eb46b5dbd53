-- A ROW leaves out the parts beyond its fields.
CREATE TABLE t (r ROW<x INT, y STRING>) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-row-long.csv',
  'format' = 'csv'
);
SELECT * FROM t;
