CREATE TABLE `match_events` (
  `t` BIGINT,
  `player` STRING,
  `guild` STRING,
  `event` STRING,
  `points` INT,
  `event_time` AS TO_TIMESTAMP_LTZ(`t`, 0),
  WATERMARK FOR `event_time` AS `event_time` - INTERVAL '20' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/game_events.jsonl',
  'format' = 'json'
);

CREATE VIEW `scores` AS
SELECT window_start, window_end, `player`, `guild`, SUM(`points`) AS `score`
FROM TABLE(TUMBLE(TABLE `match_events`, DESCRIPTOR(`event_time`), INTERVAL '30' MINUTES))
GROUP BY window_start, window_end, `player`, `guild`;

CREATE VIEW `ranked` AS
SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY `score` DESC, `player` ASC) AS `rank`
FROM `scores`;

SELECT window_end AS `round_end`,
       `rank`,
       CASE `rank` WHEN 1 THEN '🥇' WHEN 2 THEN '🥈' ELSE '🥉' END AS `medal`,
       COALESCE('[' || UPPER(`guild`) || '] ', '') || `player` AS `display_name`,
       `score`
FROM `ranked`
WHERE `rank` <= 3;
