-- Daily generation by local calendar day. Clocks went back on 6 April, so that day has 25 hours.
SET 'table.local-time-zone' = 'Australia/Sydney';

CREATE TABLE generation (
  unix_time BIGINT,
  unit_id STRING,
  wind_speed DECIMAL(4, 1),
  wind_dir SMALLINT,
  power_kw DECIMAL(6, 1),
  lifetime_wh BIGINT,
  reading_ts AS TO_TIMESTAMP_LTZ(unix_time, 0),
  WATERMARK FOR reading_ts AS reading_ts - INTERVAL '5' MINUTES
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/turbines.csv',
  'format' = 'csv',
  'csv.allow-comments' = 'true'
);

SELECT
  unit_id,
  CAST(window_start AS DATE) AS local_day,
  COUNT(*) / 2.0 AS hours_covered,
  SUM(power_kw * 0.5) / 1000 AS mwh,
  SUM(power_kw * 0.5) FILTER (WHERE HOUR(reading_ts) BETWEEN 17 AND 20) AS evening_peak_kwh,
  FROM_UNIXTIME(MAX(unix_time), 'dd/MM/yyyy h:mm a') AS last_reading
FROM TABLE(TUMBLE(TABLE generation, DESCRIPTOR(reading_ts), INTERVAL '1' DAY))
GROUP BY unit_id, window_start, window_end;
