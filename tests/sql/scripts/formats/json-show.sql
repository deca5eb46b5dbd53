-- A ROW is shown as Java shows it.
CREATE TABLE t (
  r ROW<t TIMESTAMP(3), u TIMESTAMP(6), l TIMESTAMP_LTZ(3), d DATE, m TIME, c DECIMAL(12, 9), f FLOAT, b BOOLEAN, a ARRAY<ROW<x INT>>, p MAP<STRING, ARRAY<INT>>>
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/json-show.jsonl',
  'format' = 'json'
);
SELECT * FROM t;
