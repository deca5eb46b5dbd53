-- 大促看板:当天累计 GMV 和下单人数,每小时刷新
SET 'table.local-time-zone' = 'Asia/Shanghai';

CREATE TABLE dwd_trade_order (
  `order_id` BIGINT COMMENT '订单号',
  `user_id`  BIGINT COMMENT '用户',
  `province` STRING COMMENT '省份',
  `amount`   DECIMAL(16, 2) COMMENT '实付金额(元)',
  `pay_time` BIGINT COMMENT '支付时间,毫秒',
  `row_time` AS TO_TIMESTAMP_LTZ(`pay_time`, 3),
  WATERMARK FOR `row_time` AS `row_time` - INTERVAL '5' SECOND
) COMMENT '支付成功订单' WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/shop_orders.jsonl',
  'format' = 'json'
);

SELECT
   DATE_FORMAT(window_start, 'yyyyMMdd') AS dt
  ,UNIX_TIMESTAMP(CAST(window_end AS STRING)) * 1000 AS stat_ts
  ,SUM(amount) AS gmv
  ,COUNT(DISTINCT user_id) AS uv
  ,SUM(amount) / COUNT(DISTINCT user_id) AS `客单价`
  ,SUM(IF(province IN ('浙江', '广东'), amount, 0)) AS coastal_gmv
FROM TABLE(CUMULATE(TABLE dwd_trade_order, DESCRIPTOR(row_time), INTERVAL '1' HOUR, INTERVAL '1' DAY))
GROUP BY window_start, window_end
;
