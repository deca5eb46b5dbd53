CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
SELECT window_end, CHAR_LENGTH(LISTAGG(DISTINCT k)), LISTAGG(k, '') FILTER (WHERE v > 3), CAST(ARRAY_AGG(v) AS STRING), CARDINALITY(ARRAY_AGG(DISTINCT k)) FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '20' SECOND) GROUP BY window_start, window_end;
