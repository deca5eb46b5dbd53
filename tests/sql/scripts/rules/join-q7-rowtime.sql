CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
SELECT b.id FROM t b JOIN (SELECT MAX(price) m, TUMBLE_ROWTIME(ts, INTERVAL '10' SECOND) rt FROM t GROUP BY TUMBLE(ts, INTERVAL '10' SECOND)) x ON b.price = x.m WHERE b.ts BETWEEN x.rt - INTERVAL '10' SECOND AND x.rt;
