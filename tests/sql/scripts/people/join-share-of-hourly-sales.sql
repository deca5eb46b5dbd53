CREATE TABLE sales (
  province STRING,
  amount DECIMAL(10, 2),
  pay_time BIGINT,
  ts AS TO_TIMESTAMP_LTZ(pay_time, 3),
  WATERMARK FOR ts AS ts - INTERVAL '5' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/shop_orders.jsonl',
  'format' = 'json'
);

SELECT p.window_start, p.province, p.amount, t.amount AS total,
       CAST(p.amount / t.amount * 100 AS DECIMAL(5, 2)) AS share_pct
FROM
  (SELECT window_start, window_end, province, SUM(amount) AS amount
   FROM TABLE(TUMBLE(TABLE sales, DESCRIPTOR(ts), INTERVAL '1' HOUR))
   GROUP BY window_start, window_end, province) p,
  (SELECT window_start, window_end, SUM(amount) AS amount
   FROM TABLE(TUMBLE(TABLE sales, DESCRIPTOR(ts), INTERVAL '1' HOUR))
   GROUP BY window_start, window_end) t
WHERE p.window_start = t.window_start
  AND p.window_end = t.window_end;
