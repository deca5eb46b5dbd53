create table hits (
  `time` string, vid string, uri string, `ref` string, agent string,
  ts as cast(regexp_replace(`time`, 'T', ' ') as timestamp(3)),
  watermark for ts as ts - interval '45' second
) with (
  'connector' = 'filesystem',
  'path' = 'inputs/pageviews.tsv',
  'format' = 'csv',
  'csv.field-delimiter' = '\t'
);

with cleaned (ts, vid, page) as (
  select ts, vid,
    case when uri = '/' then 'home'
         else trim(both '/' from lower(if(instr(uri, '?') > 0, substring(uri, 1, instr(uri, '?') - 1), uri)))
    end
  from hits
)
select window_end, rn, page, readers
from (
  select window_start, window_end, page, readers,
    row_number() over (partition by window_start, window_end order by readers desc, page) rn
  from (
    select window_start, window_end, page, count(distinct vid) readers
    from table(hop(table cleaned, descriptor(ts), interval '20' minutes, interval '60' minutes))
    group by window_start, window_end, page
  ) a
) b
where rn between 1 and 3 and readers > 2;
