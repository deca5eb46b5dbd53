SET 'table.local-time-zone' = 'Asia/Kolkata';

create table GAME_LOG (
  t BIGINT,
  player VARCHAR(50),
  `map` VARCHAR(20),
  EVENT_TS as TO_TIMESTAMP_LTZ(t * 1000, 3),
  WATERMARK FOR EVENT_TS AS EVENT_TS - INTERVAL '30' SECOND
) with (
  'connector' = 'filesystem',
  'path' = 'inputs/game_events.jsonl',
  'format' = 'json'
);

-- concurrent players per slot, IST for the ops team and UTC for the server logs
select `map`,
  window_start as SLOT_IST,
  CONVERT_TZ(DATE_FORMAT(window_start, 'yyyy-MM-dd HH:mm:ss'), 'Asia/Kolkata', 'UTC') as SLOT_UTC,
  window_time as SLOT_CLOSE,
  count(distinct player) as PLAYERS
from table(TUMBLE(table GAME_LOG, DESCRIPTOR(EVENT_TS), INTERVAL '30' MINUTE))
group by window_start, window_end, window_time, `map`;
