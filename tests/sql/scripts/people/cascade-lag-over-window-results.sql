CREATE TABLE sensor (
  id STRING,
  location STRING,
  ts TIMESTAMP(3),
  `value` DOUBLE,
  humidity INT,
  door BOOLEAN,
  WATERMARK FOR ts AS ts - INTERVAL '1' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/fridges.csv',
  'format' = 'csv',
  'csv.null-literal' = ''
);

-- how much did each unit warm up compared with the half hour before?
WITH half_hours AS (
  SELECT id, window_time, AVG(`value`) AS avg_temp
  FROM TABLE(TUMBLE(TABLE sensor, DESCRIPTOR(ts), INTERVAL '30' MINUTES))
  GROUP BY id, window_start, window_end, window_time
)
SELECT id, window_time, avg_temp,
  avg_temp - LAG(avg_temp) OVER (PARTITION BY id ORDER BY window_time) AS warmed_by
FROM half_hours;
