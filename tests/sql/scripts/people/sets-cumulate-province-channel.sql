set 'table.exec.state.ttl' = '36 h';

create table ods_order (
  order_id bigint,
  user_id bigint,
  province string,
  channel string,
  amount string,
  pay_time bigint,
  rt as cast(to_timestamp_ltz(pay_time, 3) as timestamp(3)),
  watermark for rt as rt - interval '10' second
) with (
  'connector' = 'filesystem',
  'path' = 'inputs/shop_orders.jsonl',
  'format' = 'json'
);

select
  window_end,
  if(province is null, '全国', province) as province,
  if(channel is null, '全部', channel) as channel,
  count(1) as order_cnt,
  count(distinct user_id) as user_cnt,
  sum(cast(amount as decimal(12,2))) as pay_amt
from table(cumulate(table ods_order, descriptor(rt), interval '6' hour, interval '1' day))
group by window_start, window_end,
  grouping sets ((), (province), (province, channel));
