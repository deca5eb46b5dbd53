CREATE TABLE beacons (
  sentAt TIMESTAMP(3),
  viewerId STRING,
  appVersion STRING,
  WATERMARK FOR sentAt AS sentAt - INTERVAL '15' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/playback.jsonl',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601',
  'json.ignore-parse-errors' = 'true'
);

-- who is still on a 4.x build older than 4.10?
SELECT DISTINCT window_start, window_end, viewerId, appVersion
FROM TABLE(TUMBLE(TABLE beacons, DESCRIPTOR(sentAt), INTERVAL '10' MINUTE))
WHERE STARTSWITH(appVersion, '4.') AND CAST(SPLIT_INDEX(appVersion, '.', 1) AS INT) < 10;
