CREATE TABLE executions (
  exec_id BIGINT,
  ticker STRING,
  side STRING,
  price DECIMAL(19, 4),
  shares INT,
  epoch_us BIGINT,
  exec_time AS TO_TIMESTAMP_LTZ(epoch_us / 1000, 3),
  WATERMARK FOR exec_time AS exec_time - INTERVAL '1' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/trades.psv',
  'format' = 'csv',
  'csv.field-delimiter' = '|'
);

-- Capacity planning: second -> minute -> five minutes
WITH per_second AS (
  SELECT window_time AS sec, COUNT(*) AS n, SUM(price * shares) AS notional
  FROM TUMBLE(TABLE executions, DESCRIPTOR(exec_time), INTERVAL '1' SECOND)
  GROUP BY window_start, window_end, window_time
), per_minute AS (
  SELECT window_time AS mnt, MAX(n) AS peak, SUM(n) AS n, SUM(notional) AS notional
  FROM TUMBLE(TABLE per_second, DESCRIPTOR(sec), INTERVAL '1' MINUTE)
  GROUP BY window_start, window_end, window_time
)
SELECT window_start, MAX(peak) AS peak_per_second, MAX(n) AS peak_per_minute, SUM(notional) AS notional
FROM TUMBLE(TABLE per_minute, DESCRIPTOR(mnt), INTERVAL '5' MINUTE)
GROUP BY window_start, window_end, window_time;
