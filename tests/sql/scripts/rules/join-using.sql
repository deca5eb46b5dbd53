CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
CREATE VIEW w AS SELECT window_start, window_end, k, COUNT(*) n FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '20' SECOND) GROUP BY window_start, window_end, k;
SELECT * FROM (SELECT * FROM w WHERE n > 2) a FULL JOIN (SELECT * FROM w WHERE n < 4) b USING (window_start, window_end, k);
