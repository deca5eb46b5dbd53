DROP TABLE IF EXISTS player_pings;

CREATE TABLE player_pings (
  sentAt TIMESTAMP(3) NOT NULL,
  viewerId INT,
  title STRING,
  appVersion STRING,
  WATERMARK FOR sentAt AS sentAt - INTERVAL '10' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/playback.jsonl',
  'format' = 'json',
  'json.ignore-parse-errors' = 'true',
  'json.timestamp-format.standard' = 'ISO-8601'
);

SELECT viewerId,
  SESSION_START(sentAt, INTERVAL '4' MINUTE) AS began,
  SESSION_ROWTIME(sentAt, INTERVAL '4' MINUTE) AS closed,
  TIMESTAMPDIFF(SECOND, SESSION_START(sentAt, INTERVAL '4' MINUTE), SESSION_END(sentAt, INTERVAL '4' MINUTE)) - 240 AS watched_s,
  COUNT(DISTINCT title) AS titles,
  COUNT(*) FILTER (WHERE title = 'Ocean''s Edge') AS promo_pings
FROM player_pings
WHERE appVersion NOT LIKE '%-beta'
GROUP BY SESSION(sentAt, INTERVAL '4' MINUTE), viewerId;
