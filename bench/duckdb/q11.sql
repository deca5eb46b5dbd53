COPY (
  SELECT bidder, count(*) AS bids, epoch_ms(min(ts)) AS window_start, epoch_ms(max(ts) + 10000) AS window_end
  FROM (
    SELECT *, sum(opens) OVER (PARTITION BY bidder ORDER BY ts) AS session
    FROM (
      SELECT bidder, ts, coalesce(ts - lag(ts) OVER (PARTITION BY bidder ORDER BY ts) > 10000, true)::INT AS opens
      FROM read_csv('bids.csv', header = false, columns = {ts: 'BIGINT', auction: 'BIGINT', bidder: 'BIGINT', price: 'BIGINT', channel: 'VARCHAR'})))
  GROUP BY bidder, session
) TO 'duckdb.csv';
