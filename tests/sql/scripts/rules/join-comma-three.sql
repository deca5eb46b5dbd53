CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
CREATE VIEW w AS SELECT window_start s, window_end e, k, COUNT(*) n FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '20' SECOND) GROUP BY window_start, window_end, k;
SELECT a.e, a.n, b.n, c.n FROM w a, w b, w c WHERE a.s = b.s AND a.e = b.e AND b.s = c.s AND b.e = c.e AND a.k = 'a' AND b.k = 'b' AND c.k = 'c';
