CREATE TEMPORARY TABLE `gateway_logs` (
  `@timestamp` TIMESTAMP(3) WITH LOCAL TIME ZONE,
  `level` STRING,
  `service` STRING,
  `http` ROW<`method` STRING, `status` INT, `path` STRING>,
  `took_ms` BIGINT,
  `labels` MAP<STRING, STRING>,
  WATERMARK FOR `@timestamp` AS `@timestamp` - INTERVAL '10' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/gateway.jsonl',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601',
  'json.fail-on-missing-field' = 'false'
);

SELECT
  `window_start`,
  `labels`['az'] AS `az`,
  CONCAT(CAST(`http`.`status` / 100 AS STRING), 'xx') AS `status_class`,
  COUNT(1) AS `requests`,
  AVG(`took_ms`) AS `avg_ms`
FROM TABLE(TUMBLE(TABLE `gateway_logs`, DESCRIPTOR(`@timestamp`), INTERVAL '5' MINUTE))
WHERE `labels`['env'] = 'prod'
GROUP BY `window_start`, `window_end`, `labels`['az'], CONCAT(CAST(`http`.`status` / 100 AS STRING), 'xx');
