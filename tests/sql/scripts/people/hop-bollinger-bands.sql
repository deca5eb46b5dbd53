CREATE TABLE ticks (
  id BIGINT, sym STRING, side STRING, price DOUBLE, size BIGINT, micros BIGINT,
  rowtime AS TO_TIMESTAMP_LTZ(micros / 1000, 3),
  WATERMARK FOR rowtime AS rowtime - INTERVAL '1.500' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/trades.psv', 'format' = 'csv', 'csv.field-delimiter' = '|');

SELECT sym, window_time,
  AVG(price) mid,
  ROUND(AVG(price) + 2 * STDDEV_POP(price), 3) upper_band,
  ROUND(AVG(price) - 2 * STDDEV_POP(price), 3) lower_band,
  LN(MAX(price) / MIN(price)) log_range
FROM TABLE(
  HOP(
    DATA => TABLE ticks,
    TIMECOL => DESCRIPTOR(rowtime),
    SLIDE => INTERVAL '30' SECONDS,
    SIZE => INTERVAL '2' MINUTES))
WHERE size >= 10 /* skip odd lots */
GROUP BY sym, window_start, window_end, window_time
HAVING COUNT(*) > 3;
