CREATE TABLE raw_payments (
  payment_id STRING COMMENT 'repeated when the terminal retries',
  card STRING,
  shop STRING,
  mcc STRING,
  country STRING,
  currency STRING,
  amount DECIMAL(12, 2),
  outcome STRING,
  received TIMESTAMP(3),
  WATERMARK FOR received AS received - INTERVAL '1' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/card_txns.csv',
  'format' = 'csv'
);

-- Step 1: drop the retries
CREATE TEMPORARY VIEW payments AS
SELECT payment_id, currency, amount, outcome, window_time AS ts
FROM (
  SELECT *,
    ROW_NUMBER() OVER (PARTITION BY window_start, window_end, payment_id ORDER BY received ASC) AS rn
  FROM TABLE(TUMBLE(TABLE raw_payments, DESCRIPTOR(received), INTERVAL '10' MINUTES))
)
WHERE rn = 1;

-- Step 2: hourly totals, in cents for the ledger
SELECT window_start, currency, COUNT(*) AS payments, CAST(SUM(amount) * 100 AS BIGINT) AS cents
FROM TABLE(TUMBLE(TABLE payments, DESCRIPTOR(ts), INTERVAL '1' HOUR))
WHERE outcome = 'APPROVED'
GROUP BY window_start, window_end, currency;
