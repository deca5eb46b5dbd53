/*
 * Hourly settlement estimate.
 * Fee = 2.9% + $0.30 per approved payment; FX rates are fixed for the month.
 */
SET 'pipeline.name' = 'merchant-settlement';
SET 'execution.runtime-mode' = 'streaming';

CREATE TABLE IF NOT EXISTS card_txns (
  txn_id    STRING,
  card_no   STRING,
  merchant  STRING,
  mcc       SMALLINT,
  country   CHAR(2),
  currency  CHAR(3),
  amount    NUMERIC(12, 2),
  status    STRING,
  txn_time  TIMESTAMP(3),
  WATERMARK FOR txn_time AS txn_time - INTERVAL '1' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/card_txns.csv',
  'format' = 'csv'
);

CREATE TEMPORARY VIEW txns_usd AS
SELECT t.*,
       amount * CASE currency WHEN 'EUR' THEN 1.0385 WHEN 'GBP' THEN 1.242 ELSE 1 END AS usd
FROM card_txns t
WHERE status IN ('APPROVED', 'REFUNDED');

SELECT window_end AS settled_at,
       merchant,
       SUM(IF(status = 'REFUNDED', -usd, usd)) AS net_usd,
       CAST(SUM(usd * 0.029 + 0.30) FILTER (WHERE status = 'APPROVED') AS DECIMAL(10, 2)) AS fees,
       ROUND(AVG(usd), 2) AS avg_ticket
FROM TABLE(TUMBLE(TABLE txns_usd, DESCRIPTOR(txn_time), INTERVAL '1' HOUR))
GROUP BY window_start, window_end, merchant;
