create table ev (
  t bigint,
  player string,
  guild string,
  points int,
  ts as to_timestamp_ltz(t, 0),
  watermark for ts as ts - interval '1' minute
) with ('connector'='filesystem', 'path'='inputs/game_events.jsonl', 'format'='json');

select tumble_start(ended, interval '1' hour) hr, coalesce(guild, '-') guild,
       count(*) sessions, avg(score) avg_score, max(secs) longest
from (
  select player, guild, session_rowtime(ts, interval '5' minute) ended,
         sum(points) score, max(t) - min(t) secs
  from ev
  group by player, guild, session(ts, interval '5' minute)
)
group by tumble(ended, interval '1' hour), guild;
