CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
SELECT window_start, window_end, COUNT(*) FROM CUMULATE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '40' SECOND) WHERE ts >= window_start + INTERVAL '3' SECOND GROUP BY window_start, window_end;
