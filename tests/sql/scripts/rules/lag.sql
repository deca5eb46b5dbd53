CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
SELECT id, LAG(v) OVER (PARTITION BY k ORDER BY ts), LAG(id, 2, -99) OVER (PARTITION BY k ORDER BY ts), LAG(id, 0) OVER (PARTITION BY k ORDER BY ts) FROM t;
