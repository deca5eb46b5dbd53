CREATE TABLE api_calls (
  `@timestamp` TIMESTAMP_LTZ(3),
  http ROW<`method` STRING, path STRING>,
  took_ms INT,
  WATERMARK FOR `@timestamp` AS `@timestamp` - INTERVAL '20' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/gateway.jsonl',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY VIEW by_route (ts, route, took_ms) AS
  SELECT `@timestamp`, REGEXP_REPLACE(http.path, '/\d+$', '/:id'), took_ms
  FROM api_calls
  WHERE took_ms IS NOT NULL;

SELECT route, window_start, window_end,
  COUNT(*) AS n,
  PERCENTILE(took_ms, 0.5) AS p50,
  PERCENTILE(took_ms, 0.95) AS p95
FROM TABLE(HOP(TABLE by_route, DESCRIPTOR(ts), INTERVAL '5' MINUTE, INTERVAL '10' MINUTE))
GROUP BY route, window_start, window_end;
