CREATE TABLE telemetry (
  device STRING,
  site STRING,
  ts TIMESTAMP(3),
  temperature DECIMAL(5, 2),
  rh SMALLINT,
  door BOOLEAN,
  WATERMARK FOR ts AS ts - INTERVAL '60' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/fridges.csv',
  'format' = 'csv',
  'csv.ignore-parse-errors' = 'true'
);

CREATE VIEW door_open AS SELECT * FROM telemetry WHERE door IS TRUE;

-- Loading episodes: door events at a site less than 6 minutes apart.
SELECT INITCAP(site) AS site, window_start, window_end,
       COUNT(DISTINCT device) AS units_opened,
       MAX(temperature) * 9 / 5 + 32 AS warmest_f
FROM SESSION(
       DATA => TABLE door_open PARTITION BY site,
       TIMECOL => DESCRIPTOR(ts),
       GAP => INTERVAL '6' MINUTES)
GROUP BY site, window_start, window_end;
