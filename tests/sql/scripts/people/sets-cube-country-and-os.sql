CREATE TABLE imps (
  ts BIGINT,
  user_id STRING,
  device ROW<os STRING, `type` STRING>,
  country STRING,
  cost_micros BIGINT,
  et AS TO_TIMESTAMP_LTZ(ts, 3),
  WATERMARK FOR et AS et - INTERVAL '30' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/impressions.jsonl',
  'format' = 'json'
);

CREATE VIEW v AS SELECT et, user_id, country, LOWER(device.os) os, cost_micros FROM imps;

-- country and os can really be NULL, so GROUPING() tells the subtotals apart
SELECT window_start,
  CASE WHEN GROUPING(country) = 1 THEN '*' ELSE country END AS country,
  CASE WHEN GROUPING(os) = 1 THEN '*' ELSE os END AS os,
  COUNT(*) AS imps,
  COUNT(DISTINCT user_id) AS reach,
  SUM(cost_micros) / 1000.0 / COUNT(*) AS ecpm
FROM TABLE(TUMBLE(TABLE v, DESCRIPTOR(et), INTERVAL '30' MINUTE))
GROUP BY window_start, window_end, CUBE (country, os);
