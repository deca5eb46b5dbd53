CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
CREATE VIEW r AS SELECT ts, UUID() AS u FROM t;
SELECT COUNT(DISTINCT u) FROM (SELECT window_time AS wt, u FROM (SELECT window_time, u FROM HOP(TABLE r, DESCRIPTOR(ts), INTERVAL '1' HOUR, INTERVAL '2' HOUR) GROUP BY window_start, window_end, window_time, u)) GROUP BY TUMBLE(wt, INTERVAL '1' DAY);
