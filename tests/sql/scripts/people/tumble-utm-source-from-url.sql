CREATE TABLE Clicks (
	click_id STRING,
	user_id STRING,
	url STRING,
	cpc DECIMAL(6,2),
	ts BIGINT,
	clickTime AS TO_TIMESTAMP(FROM_UNIXTIME(ts / 1000, 'yyyy-MM-dd HH:mm:ss')),
	WATERMARK FOR clickTime AS clickTime - INTERVAL '30' SECONDS
) WITH (
	'connector' = 'filesystem',
	'path' = 'inputs/ad_clicks.jsonl',
	'format' = 'json'
);

WITH tagged AS (
	SELECT clickTime, user_id, cpc,
		PARSE_URL(url, 'HOST') AS host,
		COALESCE(PARSE_URL(url, 'QUERY', 'utm_source'), '(direct)') AS utmSource
	FROM Clicks
)
SELECT window_start, host, utmSource, COUNT(*) clicks, COUNT(DISTINCT user_id) people, SUM(cpc) spend
FROM TABLE(TUMBLE(TABLE tagged, DESCRIPTOR(clickTime), INTERVAL '20' MINUTES))
GROUP BY window_start, window_end, host, utmSource
