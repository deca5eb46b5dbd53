CREATE TABLE measurements (
  device STRING,
  site STRING,
  ts TIMESTAMP(3),
  value DOUBLE,
  humidity INT,
  door BOOLEAN,
  WATERMARK FOR ts AS ts - INTERVAL '1' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/fridges.csv',
  'format' = 'csv',
  'csv.null-literal' = ''
);

SELECT device, window_start, AVG(value) AS avg_value
FROM TABLE(TUMBLE(TABLE measurements, DESCRIPTOR(ts), INTERVAL '10' MINUTES))
GROUP BY device, window_start, window_end;
