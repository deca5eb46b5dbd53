CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
SELECT a.id, b.n FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY price) rn FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '20' SECOND)) a JOIN (SELECT window_start, window_end, COUNT(*) n FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '20' SECOND) GROUP BY window_start, window_end) b ON a.window_start = b.window_start AND a.window_end = b.window_end WHERE a.rn = 1;
