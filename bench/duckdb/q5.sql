-- Counts 2 s slices first, then adds each slice to its five windows.
COPY (
  SELECT epoch_ms((w + 5) * 2000) AS window_end, auction, bids
  FROM (
    SELECT auction, slice - back AS w, sum(bids) AS bids
    FROM (
      SELECT auction, ts // 2000 AS slice, count(*) AS bids
      FROM read_csv('bids.csv', header = false, columns = {ts: 'BIGINT', auction: 'BIGINT', bidder: 'BIGINT', price: 'BIGINT', channel: 'VARCHAR'})
      GROUP BY ALL), range(5) AS steps(back)
    GROUP BY ALL)
  QUALIFY bids = max(bids) OVER (PARTITION BY w)
) TO 'duckdb.csv';
