create table payments (
    id string,
    card string,
    merchant string,
    mcc int,
    country string,
    ccy string,
    amt decimal(10, 2),
    status string,
    created_at timestamp(3),
    watermark for created_at as created_at - interval '45' second
) with (
    'connector' = 'filesystem',
    'path' = 'inputs/card_txns.csv',
    'format' = 'csv'
);

select
    window_end,
    mcc,
    ccy,
    grouping_id(mcc, ccy) as lvl,
    count(*) as attempts,
    round(1.0 * count(*) filter (where status = 'DECLINED') / count(*), 4) as decline_rate
from table(hop(table payments, descriptor(created_at), interval '1' hour, interval '2' hour))
group by window_start, window_end, grouping sets ((mcc), (ccy), ());
