CREATE TABLE impressions (
    imp_id      STRING,
    ts          BIGINT,
    campaign    ROW<id INT, name STRING>,
    cost_micros BIGINT,
    campaign_name AS campaign.name,
    served_at   AS TO_TIMESTAMP_LTZ(ts, 3),
    WATERMARK FOR served_at AS served_at - INTERVAL '20' SECOND
)
WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = 'inputs/impressions.jsonl');

-- Each campaign gets $0.20 an hour. Is it ahead of a straight line?
SELECT campaign_name,
       elapsed_min,
       spend,
       spend > 0.20 * elapsed_min / 60 AS overpacing,
       GREATEST(0.20 - spend, 0)       AS remaining
FROM (SELECT campaign_name,
             TIMESTAMPDIFF(MINUTE, window_start, window_end)      AS elapsed_min,
             CAST(SUM(cost_micros) AS DECIMAL(18, 6)) / 1000000   AS spend
      FROM TABLE(CUMULATE(TABLE impressions, DESCRIPTOR(served_at), INTERVAL '5' MINUTES, INTERVAL '1' HOURS))
      GROUP BY campaign_name, window_start, window_end) AS s;
