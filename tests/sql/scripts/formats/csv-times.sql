CREATE TABLE t (
  id INT,
  s STRING,
  a TIMESTAMP(0),
  b TIMESTAMP(3),
  c TIMESTAMP(6),
  d TIMESTAMP_LTZ(3),
  e DATE,
  f TIME,
  g TIME(3)
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-times.csv',
  'format' = 'csv',
  'csv.ignore-parse-errors' = 'true'
);
SELECT id, s, a, b, CAST(c AS STRING) AS c, d, e, f, CAST(g AS STRING) AS g,
  EXTRACT(MILLISECOND FROM f) AS f_ms, EXTRACT(MILLISECOND FROM g) AS g_ms FROM t;
