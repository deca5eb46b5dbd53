CREATE TABLE svc_log (
  `@timestamp` TIMESTAMP_LTZ(3),
  `level` STRING,
  took_ms INT,
  WATERMARK FOR `@timestamp` AS `@timestamp` - INTERVAL '8' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/gateway.jsonl',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

-- One feed for all three zoom levels of the dashboard.
SELECT '1m' AS resolution, window_start AS bucket, COUNT(*) AS `count`, MAX(took_ms) AS max_ms
FROM TABLE(TUMBLE(TABLE svc_log, DESCRIPTOR(`@timestamp`), INTERVAL '1' MINUTE))
GROUP BY window_start, window_end

UNION ALL

SELECT '5m', window_start, COUNT(*), MAX(took_ms)
FROM TABLE(TUMBLE(TABLE svc_log, DESCRIPTOR(`@timestamp`), INTERVAL '5' MINUTE))
GROUP BY window_start, window_end

UNION ALL

SELECT '15m', window_start, COUNT(*), MAX(took_ms)
FROM TABLE(TUMBLE(TABLE svc_log, DESCRIPTOR(`@timestamp`), INTERVAL '15' MINUTE))
GROUP BY window_start, window_end;
