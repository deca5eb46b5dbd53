CREATE TABLE scada (
  epoch_s   BIGINT,
  turbine   STRING,
  wind_ms   FLOAT,
  direction INT,
  kw        DOUBLE,
  total_wh  BIGINT,
  ts AS TO_TIMESTAMP_LTZ(epoch_s, 0),
  WATERMARK FOR ts AS ts - INTERVAL '2' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/turbines.csv',
  'format' = 'csv',
  'csv.allow-comments' = 'true'
);

-- Directions wrap at north, so average the unit vectors instead of the degrees.
SELECT turbine, window_start,
  MOD(CAST(ROUND(DEGREES(ATAN2(AVG(SIN(RADIANS(direction))), AVG(COS(RADIANS(direction)))))) AS INT) + 360, 360) AS mean_dir,
  MAX(wind_ms) AS gust,
  AVG(0.5 * 1.225 * PI() * POWER(41, 2) * POWER(wind_ms, 3)) / 1e3 AS wind_kw,
  SQRT(AVG(kw * kw)) AS rms_kw,
  (MAX(total_wh) - MIN(total_wh)) / 1000 AS kwh
FROM TABLE(TUMBLE(DATA => TABLE scada, TIMECOL => DESCRIPTOR(ts), SIZE => INTERVAL '12' HOUR))
GROUP BY turbine, window_start, window_end;
