CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
SELECT HOP_END(ts, INTERVAL '20' SECOND, INTERVAL '30' SECOND), LISTAGG(CAST(id AS STRING)) FROM t GROUP BY HOP(ts, INTERVAL '20' SECOND, INTERVAL '30' SECOND);
