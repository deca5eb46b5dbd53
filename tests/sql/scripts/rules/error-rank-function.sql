CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
SELECT * FROM (SELECT id, RANK() OVER (PARTITION BY window_start, window_end ORDER BY v) rn FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '40' SECOND)) WHERE rn < 3;
