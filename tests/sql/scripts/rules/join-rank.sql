CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
CREATE VIEW top2 AS SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY price DESC) rn FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '20' SECOND)) WHERE rn <= 2;
CREATE VIEW total AS SELECT window_start, window_end, SUM(price) s FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '20' SECOND) GROUP BY window_start, window_end;
SELECT id, rn, price / s FROM top2 a JOIN total b ON a.window_start = b.window_start AND a.window_end = b.window_end;
