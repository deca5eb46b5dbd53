create table trades (
  trade_id bigint,
  symbol string,
  side char(1),
  px decimal(12,4),
  qty int,
  ts_us bigint,
  ts as to_timestamp_ltz(ts_us / 1000, 3),  -- feed is in microseconds
  watermark for ts as ts - interval '2' second
) with (
  'connector'='filesystem',
  'path'='inputs/trades.psv',
  'format'='csv',
  'csv.field-delimiter'='|'
);

-- 1m candles
select symbol,
       window_start as bar,
       first_value(px) as `open`,
       max(px) as high,
       min(px) as low,
       last_value(px) as `close`,
       sum(qty) as volume,
       sum(px * qty) / sum(qty) as vwap,
       sum(case side when 'B' then qty else -qty end) as imbalance
from tumble(table trades, descriptor(ts), interval '1' minute)
group by symbol, window_start, window_end;
