CREATE TABLE transactions (
  id STRING, card STRING, merchant STRING, mcc INT, country STRING, currency STRING,
  amount DECIMAL(10, 2), status STRING, ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '1' MINUTE
) WITH ('connector' = 'filesystem', 'path' = 'inputs/card_txns.csv', 'format' = 'csv');

SELECT merchant, TUMBLE_START(ts, INTERVAL '1' HOUR) AS hr, COUNT(*) AS declines
FROM transactions
WHERE status = "DECLINED"
GROUP BY merchant, TUMBLE(ts, INTERVAL '1' HOUR);
