CREATE TABLE tx (
  id STRING, card STRING, merchant STRING, mcc INT, country STRING, currency STRING,
  amount DECIMAL(10, 2), status STRING, ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '40' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/card_txns.csv',
  'format' = 'csv'
);

-- Impossible travel: one card approved in two countries in the same ten minutes.
SELECT SUBSTRING(SHA256(a.card), 1, 12) AS card_hash,
       a.id, b.id,
       a.country || '->' || b.country AS hop_route,
       TIMESTAMPDIFF(SECOND, CAST(a.ts AS TIMESTAMP(3)), CAST(b.ts AS TIMESTAMP(3))) AS seconds_apart,
       ABS(a.amount - b.amount) AS amount_gap
FROM TABLE(TUMBLE(TABLE tx, DESCRIPTOR(ts), INTERVAL '10' MINUTE)) a
INNER JOIN TABLE(TUMBLE(TABLE tx, DESCRIPTOR(ts), INTERVAL '10' MINUTE)) b
   ON a.card = b.card
  AND a.window_start = b.window_start
  AND a.window_end = b.window_end
  AND a.country <> b.country
  AND a.id < b.id
WHERE a.status = 'APPROVED' AND b.status = 'APPROVED';
