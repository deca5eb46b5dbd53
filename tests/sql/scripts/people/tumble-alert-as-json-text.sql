CREATE TABLE app_log (
  `@timestamp` TIMESTAMP_LTZ(3),
  level STRING,
  service STRING,
  message STRING,
  event_time AS `@timestamp`,
  WATERMARK FOR event_time AS event_time - INTERVAL '5' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/gateway.jsonl',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

-- Body for the chat webhook, plus a key so the receiver can drop repeats.
SELECT
  MD5(CONCAT_WS('|', service, CAST(window_start AS STRING))) AS alert_key,
  JSON_OBJECT(
    'service' VALUE service,
    'since' VALUE DATE_FORMAT(window_start, 'yyyy-MM-dd''T''HH:mm:ss''Z'''),
    'errors' VALUE COUNT(*),
    'sample' VALUE MAX(message)
  ) AS body
FROM TABLE(TUMBLE(TABLE app_log, DESCRIPTOR(event_time), INTERVAL '3' MINUTE))
WHERE UPPER(level) IN ('ERROR', 'FATAL')
GROUP BY service, window_start, window_end;
