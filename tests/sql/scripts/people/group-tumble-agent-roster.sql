CREATE TABLE call_log (
  d DATE,
  t TIME,
  queue STRING,
  agent STRING,
  wait_s INT,
  talk_s INT,
  rating INT,
  ts AS TO_TIMESTAMP(CONCAT(CAST(d AS STRING), ' ', CAST(t AS STRING))),
  WATERMARK FOR ts AS ts - INTERVAL '10' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/calls.csv',
  'format' = 'csv',
  'csv.null-literal' = 'NULL'
);

-- Weekdays only. Agent names are typed in by hand, hence the clean-up.
SELECT
  queue,
  TUMBLE_END(ts, INTERVAL '12' HOUR) AS period_end,
  LISTAGG(DISTINCT INITCAP(TRIM(agent)), '; ') AS agents,
  MIN(t) AS first_call,
  CONCAT(CAST(SUM(talk_s) / 60 AS STRING), ':', LPAD(CAST(SUM(talk_s) % 60 AS STRING), 2, '0')) AS talk_time
FROM call_log
WHERE DAYOFWEEK(d) NOT IN (1, 7) AND d >= DATE '2025-01-07'
GROUP BY queue, TUMBLE(ts, INTERVAL '12' HOUR);
