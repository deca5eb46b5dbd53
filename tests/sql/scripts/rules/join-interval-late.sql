CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
SELECT a.id, b.id FROM t a JOIN t b ON b.ts BETWEEN a.ts - INTERVAL '1' SECOND AND a.ts + INTERVAL '2' SECOND AND a.v > b.v;
