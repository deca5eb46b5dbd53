COPY (
  WITH bids AS MATERIALIZED (
    SELECT ts, auction, bidder, price
    FROM read_csv('bids.csv', header = false, columns = {ts: 'BIGINT', auction: 'BIGINT', bidder: 'BIGINT', price: 'BIGINT', channel: 'VARCHAR'}))
  SELECT auction, bidder, price, epoch_ms(ts) AS event_time
  FROM bids JOIN (SELECT (ts // 10000 + 1) * 10000 AS closes, max(price) AS highest FROM bids GROUP BY ALL)
    ON price = highest AND ts BETWEEN closes - 10000 AND closes
) TO 'duckdb.csv';
