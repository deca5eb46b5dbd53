CREATE TABLE heartbeats (
  sentAt TIMESTAMP(3),
  viewerId BIGINT,
  appVersion STRING,
  payload STRING,   -- JSON inside a string, don't ask
  WATERMARK FOR sentAt AS sentAt - INTERVAL '15' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/playback.jsonl',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601',
  'json.ignore-parse-errors' = 'true'
);

CREATE VIEW qoe AS
SELECT
  sentAt,
  viewerId,
  JSON_VALUE(payload, '$.cdn') AS cdn,
  CAST(JSON_VALUE(payload, '$.kbps') AS INT) AS kbps,
  JSON_VALUE(payload, '$.stall.ms' RETURNING INTEGER) AS stall_ms
FROM heartbeats;

SELECT
  window_start,
  IFNULL(cdn, 'unknown') AS cdn,
  AVG(kbps) AS avg_kbps,
  SUM(stall_ms) / 1000.0 AS stall_seconds,
  COUNT(DISTINCT viewerId) FILTER (WHERE stall_ms > 0) AS viewers_affected
FROM TUMBLE(TABLE qoe, DESCRIPTOR(sentAt), INTERVAL '10' MINUTE)
GROUP BY window_start, window_end, cdn;
