CREATE TABLE game_events (
  t BIGINT,
  player STRING,
  guild STRING,
  event STRING,
  `map` STRING,
  points INT,
  items ARRAY<STRING>,
  ts AS TO_TIMESTAMP(FROM_UNIXTIME(t)),
  WATERMARK FOR ts AS ts - INTERVAL '30' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/game_events.jsonl',
  'format' = 'json'
);

-- 5 min afk = session over
SELECT
  player,
  window_start AS session_start,
  window_end - INTERVAL '5' MINUTE AS last_seen,
  MAX(t) - MIN(t) AS seconds_played,
  CAST(SUM(IF(event = 'kill', 1, 0)) AS DOUBLE) / GREATEST(SUM(IF(event = 'death', 1, 0)), 1) AS kd,
  SUM(CARDINALITY(items)) AS items_looted,
  COUNT(*) FILTER (WHERE items[1] = 'key') AS keys_on_top
FROM TABLE(SESSION(TABLE game_events PARTITION BY player, DESCRIPTOR(ts), INTERVAL '5' MINUTES))
GROUP BY player, window_start, window_end;
