SET 'parallelism.default' = '1';
SET 'table.exec.source.idle-timeout' = '1 min';
SET 'sql-client.execution.result-mode' = 'tableau';

CREATE TABLE requests (
  `@timestamp` TIMESTAMP_LTZ(3),
  service      STRING,
  http         ROW(status INT, path STRING),
  took_ms      INT,
  WATERMARK FOR `@timestamp` AS `@timestamp` - INTERVAL '10' SECONDS
) WITH (
  'connector' = 'filesystem',
  'path'      = 'inputs/gateway.jsonl',
  'format'    = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

WITH counts AS (
  SELECT service, window_end,
         COUNT(*) AS total,
         COUNT(*) FILTER (WHERE http.status >= 500 OR took_ms > 800) AS bad
  FROM HOP(TABLE requests, DESCRIPTOR(`@timestamp`), INTERVAL '1' MINUTE, INTERVAL '5' MINUTE)
  GROUP BY service, window_start, window_end
),
burn AS (
  -- SLO is 99%
  SELECT *, CAST(bad AS DOUBLE) / total / (1 - 0.99) AS burn_rate FROM counts
)
SELECT service, window_end, total, bad, burn_rate,
       CASE WHEN burn_rate > 14.4 THEN 'page' WHEN burn_rate > 6 THEN 'ticket' ELSE 'ok' END AS severity
FROM burn
WHERE total >= 5;
