COPY (
  SELECT lot, epoch_ms(w * 60000) AS window_start, epoch_ms((w + 1) * 60000) AS window_end, bids, total, highest
  FROM (
    SELECT lot, epoch_ms(placed) // 60000 AS w, count(*) AS bids, sum(price) AS total, max(price) AS highest
    FROM read_csv('text.csv', header = true, columns = {placed: 'TIMESTAMP', lot: 'VARCHAR', bidder: 'BIGINT', price: 'DOUBLE'})
    GROUP BY ALL)
) TO 'duckdb.csv';
