CREATE TABLE impressions (
  imp_id STRING,
  ts BIGINT,
  campaign ROW<id BIGINT, name STRING>,
  event_time AS TO_TIMESTAMP_LTZ(ts, 3),
  WATERMARK FOR event_time AS event_time - INTERVAL '10' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/impressions.jsonl',
  'format' = 'json'
);

CREATE TABLE clicks (
  imp_id STRING,
  ts BIGINT,
  campaign_id BIGINT,
  cpc DECIMAL(8, 2),
  event_time AS TO_TIMESTAMP_LTZ(ts, 3),
  WATERMARK FOR event_time AS event_time - INTERVAL '10' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/ad_clicks.jsonl',
  'format' = 'json'
);

WITH i AS (
  SELECT window_start, window_end, campaign.id AS campaign_id, MAX(campaign.name) AS name, COUNT(*) AS shown
  FROM TABLE(TUMBLE(TABLE impressions, DESCRIPTOR(event_time), INTERVAL '10' MINUTE))
  GROUP BY window_start, window_end, campaign.id
),
c AS (
  SELECT window_start, window_end, campaign_id, COUNT(DISTINCT imp_id) AS clicked, SUM(cpc) AS revenue
  FROM TABLE(TUMBLE(TABLE clicks, DESCRIPTOR(event_time), INTERVAL '10' MINUTE))
  GROUP BY window_start, window_end, campaign_id
)
SELECT i.window_start, i.name, i.shown,
       COALESCE(c.clicked, 0) AS clicked,
       CONCAT(CAST(ROUND(100.0 * COALESCE(c.clicked, 0) / i.shown, 1) AS STRING), '%') AS ctr,
       IFNULL(c.revenue, 0) AS revenue
FROM i
LEFT JOIN c
  ON i.campaign_id = c.campaign_id
 AND i.window_start = c.window_start
 AND i.window_end = c.window_end;
