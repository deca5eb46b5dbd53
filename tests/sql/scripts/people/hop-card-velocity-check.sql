-- Rule R-17: three or more attempts on one card within 30 minutes, from more than one country
CREATE TABLE authorizations (
  txn_id STRING,
  pan STRING,
  merchant STRING,
  mcc INT,
  country STRING,
  currency STRING,
  amount DECIMAL(18, 2),
  `result` STRING,
  `timestamp` TIMESTAMP(3),
  WATERMARK FOR `timestamp` AS `timestamp` - INTERVAL '30' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/card_txns.csv',
  'format' = 'csv'
);

SELECT
  LEFT(a.pan, 4) || REPEAT('*', CHAR_LENGTH(a.pan) - 8) || RIGHT(a.pan, 4) AS masked_pan,
  a.window_end AS detected_at,
  COUNT(DISTINCT a.txn_id) AS attempts,
  COUNT(DISTINCT a.country) AS countries,
  SUM(a.amount) AS total,
  MAX(a.`result` = 'DECLINED') AS any_declined
FROM TABLE(HOP(TABLE authorizations, DESCRIPTOR(`timestamp`), INTERVAL '10' MINUTE, INTERVAL '30' MINUTE)) AS a
GROUP BY a.pan, a.window_start, a.window_end
HAVING COUNT(DISTINCT a.txn_id) >= 3 AND COUNT(DISTINCT a.country) > 1;
