CREATE TABLE t (a INT, m MAP<STRING, INT>) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/bad-csv-map.csv',
  'format' = 'csv'
);
SELECT a FROM t;
