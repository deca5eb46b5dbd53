CREATE TABLE logs (
  `@timestamp` TIMESTAMP_LTZ(3),
  service STRING,
  http ROW<`method` STRING, path STRING, status INT>,
  took_ms INT,
  WATERMARK FOR `@timestamp` AS `@timestamp` - INTERVAL '10' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/gateway.jsonl',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

SELECT window_start, window_end, service, http.`method` || ' ' || http.path AS request, took_ms
FROM TUMBLE(TABLE logs, DESCRIPTOR(`@timestamp`), INTERVAL '5' MINUTES)
QUALIFY ROW_NUMBER() OVER (
  PARTITION BY window_start, window_end, service
  ORDER BY took_ms DESC NULLS LAST, `@timestamp`) <= 2;
