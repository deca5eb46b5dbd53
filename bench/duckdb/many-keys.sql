COPY (
  SELECT bidder, epoch_ms(w * 3600000) AS window_start, epoch_ms((w + 1) * 3600000) AS window_end, bids, total, highest
  FROM (
    SELECT bidder, ts // 3600000 AS w, count(*) AS bids, sum(price) AS total, max(price) AS highest
    FROM read_csv('keys.csv', header = false, columns = {ts: 'BIGINT', auction: 'BIGINT', bidder: 'BIGINT', price: 'BIGINT', channel: 'VARCHAR'})
    GROUP BY ALL)
) TO 'duckdb.csv';
