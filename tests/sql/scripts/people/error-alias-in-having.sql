create table events (
  t bigint,
  player string,
  points int,
  ts as to_timestamp_ltz(t, 0),
  watermark for ts as ts - interval '30' second
) with (
  'connector' = 'filesystem',
  'path' = 'inputs/game_events.jsonl',
  'format' = 'json'
);

-- possible cheaters
select player, window_start, sum(points) as score
from table(tumble(table events, descriptor(ts), interval '5' minute))
group by player, window_start, window_end
having score > 500;
