-- The auctions with the most bids in each sliding window.
CREATE TABLE bids (
  ts BIGINT, auction BIGINT, bidder BIGINT, price BIGINT, channel STRING,
  event_time AS TO_TIMESTAMP_LTZ(ts, 3),
  WATERMARK FOR event_time AS event_time - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'bids.csv', 'format' = 'csv');

CREATE VIEW activity AS
SELECT auction, window_start, window_end, COUNT(*) AS bids
FROM TABLE(HOP(TABLE bids, DESCRIPTOR(event_time), INTERVAL '2' SECOND, INTERVAL '10' SECOND))
GROUP BY auction, window_start, window_end;

SELECT a.window_end, a.auction, a.bids
FROM activity a
JOIN (SELECT window_start, window_end, MAX(bids) AS peak FROM activity GROUP BY window_start, window_end) m
  ON a.window_start = m.window_start AND a.window_end = m.window_end AND a.bids >= m.peak;
