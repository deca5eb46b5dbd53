-- Volume of the five largest prints per symbol, every two minutes.
CREATE TABLE prints (
  seq BIGINT NOT NULL,
  symbol VARCHAR(8) NOT NULL,
  aggressor CHAR(1),
  price DECIMAL(10,4),
  quantity BIGINT,
  us BIGINT,
  notional AS price * quantity,
  ts AS TO_TIMESTAMP_LTZ(us / 1000, 3),
  WATERMARK FOR ts AS ts - INTERVAL '2' SECONDS,
  PRIMARY KEY (seq) NOT ENFORCED
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/trades.psv',
  'format' = 'csv',
  'csv.field-delimiter' = '|'
);

SELECT symbol, window_start, SUM(quantity) AS top5_quantity, MIN(notional) AS smallest_notional
FROM (
  SELECT w.*, ROW_NUMBER() OVER (PARTITION BY w.symbol, w.window_start, w.window_end ORDER BY w.notional DESC, w.seq) AS pos
  FROM TABLE(TUMBLE(TABLE prints, DESCRIPTOR(ts), INTERVAL '2' MINUTES)) w
) ranked
WHERE ranked.pos <= 5
GROUP BY symbol, window_start, window_end;
