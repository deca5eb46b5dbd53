-- The highest bids of each period.
CREATE TABLE bids (
  ts BIGINT, auction BIGINT, bidder BIGINT, price BIGINT, channel STRING,
  event_time AS TO_TIMESTAMP_LTZ(ts, 3),
  WATERMARK FOR event_time AS event_time - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'bids.csv', 'format' = 'csv');

SELECT b.auction, b.bidder, b.price, b.event_time
FROM bids b
JOIN (
  SELECT window_end AS closes, MAX(price) AS highest
  FROM TABLE(TUMBLE(TABLE bids, DESCRIPTOR(event_time), INTERVAL '10' SECOND))
  GROUP BY window_start, window_end) m
  ON b.price = m.highest
WHERE b.event_time BETWEEN m.closes - INTERVAL '10' SECOND AND m.closes;
