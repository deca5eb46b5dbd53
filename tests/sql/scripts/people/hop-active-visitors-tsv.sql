create table pv (
  raw_ts varchar,
  visitor varchar,
  page varchar,
  referrer varchar,
  ua varchar,
  ts as to_timestamp(replace(raw_ts, 'T', ' ')),
  proc as proctime(),
  watermark for ts as ts - interval '30' second
) with (
  'connector' = 'filesystem',
  'path' = 'inputs/pageviews.tsv',
  'format' = 'csv',
  'csv.field-delimiter' = '\t',
  'csv.disable-quote-character' = 'true'
);

select date_format(window_end, 'HH:mm') as `time`,
  count(distinct visitor) as active,
  count(distinct case when ua like '%iPhone%' or ua like '%Android%' then visitor end) as mobile,
  count(distinct concat(visitor, ' ', page)) as unique_pageviews,
  count(nullif(referrer, '-')) as referred
from table(hop(table pv, descriptor(ts), interval '15' minute, interval '1' hour))
where not regexp(lower(ua), 'bot|spider|crawl')
group by window_start, window_end;
