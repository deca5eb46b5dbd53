create temporary table shown (
  imp_id string,
  ts bigint,
  country string,
  shown_at as to_timestamp_ltz(ts, 3),
  watermark for shown_at as shown_at - interval '8' minute
) with ('connector' = 'filesystem', 'path' = 'inputs/impressions.jsonl', 'format' = 'json');

create temporary table clicked (
  click_id string,
  imp_id string,
  ts bigint,
  clicked_at as to_timestamp_ltz(ts, 3),
  watermark for clicked_at as clicked_at - interval '8' minute
) with ('connector' = 'filesystem', 'path' = 'inputs/ad_clicks.jsonl', 'format' = 'json');

create temporary view s as select * from table(tumble(table shown, descriptor(shown_at), interval '15' minute));
create temporary view c as select * from table(tumble(table clicked, descriptor(clicked_at), interval '15' minute));

-- clicks within ten seconds of the ad loading are probably accidents
select imp_id, click_id, s.country, window_start, c.ts - s.ts as delay_ms,
       c.clicked_at < s.shown_at + interval '10' second as accidental
from s join c using (imp_id, window_start, window_end);
