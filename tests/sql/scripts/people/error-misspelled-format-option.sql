CREATE TABLE trades (
  id BIGINT,
  symbol STRING,
  side STRING,
  price DECIMAL(12, 4),
  qty INT,
  micros BIGINT,
  ts AS TO_TIMESTAMP_LTZ(micros / 1000, 3),
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/trades.psv',
  'format' = 'csv',
  'csv.delimiter' = '|'
);

SELECT symbol, window_start, SUM(qty) AS volume
FROM TUMBLE(TABLE trades, DESCRIPTOR(ts), INTERVAL '1' MINUTE)
GROUP BY symbol, window_start, window_end;
