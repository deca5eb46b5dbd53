CREATE DATABASE IF NOT EXISTS windfarm;
USE windfarm;

CREATE TABLE samples (
  `epoch` BIGINT,
  turbine STRING,
  wind DOUBLE,
  heading INT,
  kw DOUBLE PRECISION,
  meter BIGINT,
  sampled_at AS TO_TIMESTAMP_LTZ(`epoch` * 1000, 3),
  WATERMARK FOR sampled_at AS sampled_at - INTERVAL '90' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/turbines.csv',
  'format' = 'csv',
  'csv.allow-comments' = 'true'
);

CREATE VIEW IF NOT EXISTS hourly COMMENT 'mean output per turbine and hour' AS
SELECT window_start AS hour_start, window_end AS hour_end, window_time AS rowtime, turbine, AVG(kw) AS kw
FROM TABLE(TUMBLE(TABLE windfarm.samples, DESCRIPTOR(sampled_at), INTERVAL '1' HOUR))
GROUP BY window_start, window_end, window_time, turbine;

SELECT turbine, window_end, MIN(hour_start) AS first_hour,
       AVG(kw) AS kw_24h, AVG(kw) / 2000 * 100 AS capacity_factor_pct
FROM TABLE(HOP(TABLE hourly, DESCRIPTOR(rowtime), INTERVAL '6' HOUR, INTERVAL '24' HOUR))
GROUP BY window_start, window_end, turbine
HAVING COUNT(*) = 24;
