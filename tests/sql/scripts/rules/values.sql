CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
SELECT * FROM (VALUES (1, 'a', 1.5), (22, 'bbb', CAST(NULL AS DECIMAL(3, 2)))) AS x(n, s, d);
