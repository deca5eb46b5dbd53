CREATE TABLE web (
  iso STRING,
  visitor STRING,
  page STRING,
  referer STRING,
  browser STRING,
  ts AS TO_TIMESTAMP(SUBSTR(iso, 1, 10) || ' ' || SUBSTR(iso, 12)),
  WATERMARK FOR ts AS ts - INTERVAL '30' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/pageviews.tsv',
  'format' = 'csv',
  'csv.field-delimiter' = '\t'
);

CREATE VIEW half_hourly AS
SELECT visitor, page, window_start, window_end
FROM TABLE(TUMBLE(TABLE web, DESCRIPTOR(ts), INTERVAL '30' MINUTE));

-- Retargeting list: looked at prices, did not reach the signup page.
SELECT p.window_start, p.visitor, COUNT(*) AS pricing_views
FROM half_hourly p
WHERE p.page SIMILAR TO '/pricing/?'
  AND NOT EXISTS (
    SELECT 1 FROM half_hourly s
    WHERE s.page = '/signup'
      AND s.visitor = p.visitor
      AND s.window_start = p.window_start
      AND s.window_end = p.window_end)
GROUP BY p.window_start, p.window_end, p.visitor;
