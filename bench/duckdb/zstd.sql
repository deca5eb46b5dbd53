COPY (
  SELECT auction, epoch_ms(w * 60000) AS window_start, epoch_ms((w + 1) * 60000) AS window_end, bids, total, highest
  FROM (
    SELECT auction, ts // 60000 AS w, count(*) AS bids, sum(price) AS total, max(price) AS highest
    FROM read_csv('bids.csv.zst', header = false, columns = {ts: 'BIGINT', auction: 'BIGINT', bidder: 'BIGINT', price: 'BIGINT', channel: 'VARCHAR'})
    GROUP BY ALL)
) TO 'duckdb.csv';
