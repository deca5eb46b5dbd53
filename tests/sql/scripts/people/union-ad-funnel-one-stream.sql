CREATE TABLE ad_views (
  user_id STRING,
  ts BIGINT,
  country STRING,
  rt AS TO_TIMESTAMP_LTZ(ts, 3),
  WATERMARK FOR rt AS rt - INTERVAL '10' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/impressions.jsonl',
  'format' = 'json'
);

CREATE TABLE ad_clicks (
  cpc DECIMAL(6, 2)
) WITH (
  'path' = 'inputs/ad_clicks.jsonl'
) LIKE ad_views (OVERWRITING OPTIONS);

CREATE VIEW funnel AS
SELECT rt, user_id, 'view' AS step, CAST(NULL AS DECIMAL(6, 2)) AS cpc FROM ad_views
UNION ALL
SELECT rt, user_id, 'click', cpc FROM ad_clicks;

SELECT window_start, step, COUNT(*) AS events, COUNT(DISTINCT user_id) AS users, SUM(cpc) AS cost
FROM TABLE(TUMBLE(TABLE funnel, DESCRIPTOR(rt), INTERVAL '5' MINUTE))
GROUP BY window_start, window_end, step;
