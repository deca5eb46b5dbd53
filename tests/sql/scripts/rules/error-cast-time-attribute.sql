CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
CREATE VIEW r AS SELECT CAST(ts AS TIMESTAMP(3)) AS ts FROM t;
SELECT window_end, COUNT(*) FROM TUMBLE(TABLE r, DESCRIPTOR(ts), INTERVAL '40' SECOND) GROUP BY window_start, window_end;
