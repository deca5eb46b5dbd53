-- Two-stage distinct count: spread users over buckets first to avoid a hot key.
CREATE TABLE order_src (
    user_id  BIGINT,
    channel  STRING,
    amount   DECIMAL(10, 2),
    pay_time BIGINT,
    row_time AS TO_TIMESTAMP_LTZ(pay_time, 3),
    WATERMARK FOR row_time AS row_time - INTERVAL '5' SECOND
) WITH (
    'connector' = 'filesystem',
    'path' = 'inputs/shop_orders.jsonl',
    'format' = 'json'
);

SELECT window_start, window_end, channel,
       SUM(bucket_uv) AS uv,
       SUM(bucket_amt) AS amt,
       MAX(bucket_max) AS max_amt
FROM (
    SELECT window_start, window_end, channel,
           COUNT(DISTINCT user_id) AS bucket_uv,
           SUM(amount) AS bucket_amt,
           MAX(amount) AS bucket_max
    FROM TABLE(TUMBLE(TABLE order_src, DESCRIPTOR(row_time), INTERVAL '4' HOUR))
    GROUP BY window_start, window_end, channel, MOD(user_id, 8)
) t
GROUP BY window_start, window_end, channel;
