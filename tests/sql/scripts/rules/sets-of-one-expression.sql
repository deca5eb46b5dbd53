CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
SELECT window_end, UPPER(k), u, w, COUNT(*) FROM (SELECT *, UPPER(k) AS u, UPPER(k) AS w FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '20' SECOND) WHERE id < 9) GROUP BY window_start, window_end, GROUPING SETS ((k), (u), (w));
