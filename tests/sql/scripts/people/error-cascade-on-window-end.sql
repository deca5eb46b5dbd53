CREATE TABLE clicks (
  campaign_id INT,
  cpc DECIMAL(6, 2),
  ts BIGINT,
  click_time AS TO_TIMESTAMP_LTZ(ts, 3),
  WATERMARK FOR click_time AS click_time - INTERVAL '30' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/ad_clicks.jsonl',
  'format' = 'json'
);

CREATE VIEW spend_1m AS
SELECT campaign_id, window_end AS minute_end, SUM(cpc) AS spend
FROM TABLE(TUMBLE(TABLE clicks, DESCRIPTOR(click_time), INTERVAL '1' MINUTE))
GROUP BY campaign_id, window_start, window_end;

SELECT campaign_id, window_start, SUM(spend) AS spend
FROM TABLE(TUMBLE(TABLE spend_1m, DESCRIPTOR(minute_end), INTERVAL '15' MINUTE))
GROUP BY campaign_id, window_start, window_end;
