CREATE TABLE readings (
  unit STRING, site STRING, ts TIMESTAMP(3), temp DOUBLE, humidity INT, door BOOLEAN,
  WATERMARK FOR ts AS ts - INTERVAL '2' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/fridges.csv',
  'format' = 'csv',
  'csv.null-literal' = ''
);

SELECT window_start, window_end,
       COALESCE(site, 'ALL SITES') AS site,
       COALESCE(unit, 'ALL UNITS') AS unit,
       COUNT(*) AS samples,
       AVG(humidity) AS avg_rh,
       MAX(temp) - MIN(temp) AS spread
FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
GROUP BY window_start, window_end, ROLLUP (site, unit);
