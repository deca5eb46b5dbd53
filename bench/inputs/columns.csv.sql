-- Fifty columns, of which the job uses the 4th, the 22nd and the 42nd.
SELECT
  (price * 3 + bidder) % 1000 AS n0, channel[:4] AS t1, ((price + 2) % 10000 / 100)::DECIMAL(4, 2) AS d2,
  ts, (price * 6 + bidder) % 1000 AS n3, channel[:7] AS t4,
  ((price + 5) % 10000 / 100)::DECIMAL(4, 2) AS d5, (price * 9 + bidder) % 1000 AS n6, channel[:5] AS t7,
  ((price + 8) % 10000 / 100)::DECIMAL(4, 2) AS d8, (price * 12 + bidder) % 1000 AS n9, channel[:3] AS t10,
  ((price + 11) % 10000 / 100)::DECIMAL(4, 2) AS d11, (price * 15 + bidder) % 1000 AS n12, channel[:6] AS t13,
  ((price + 14) % 10000 / 100)::DECIMAL(4, 2) AS d14, (price * 18 + bidder) % 1000 AS n15, channel[:4] AS t16,
  ((price + 17) % 10000 / 100)::DECIMAL(4, 2) AS d17, (price * 21 + bidder) % 1000 AS n18, channel[:7] AS t19,
  auction, bidder, ((price + 20) % 10000 / 100)::DECIMAL(4, 2) AS d20,
  (price * 24 + bidder) % 1000 AS n21, channel[:5] AS t22, ((price + 23) % 10000 / 100)::DECIMAL(4, 2) AS d23,
  (price * 27 + bidder) % 1000 AS n24, channel[:3] AS t25, ((price + 26) % 10000 / 100)::DECIMAL(4, 2) AS d26,
  (price * 30 + bidder) % 1000 AS n27, channel[:6] AS t28, ((price + 29) % 10000 / 100)::DECIMAL(4, 2) AS d29,
  (price * 33 + bidder) % 1000 AS n30, channel[:4] AS t31, ((price + 32) % 10000 / 100)::DECIMAL(4, 2) AS d32,
  (price * 36 + bidder) % 1000 AS n33, channel[:7] AS t34, ((price + 35) % 10000 / 100)::DECIMAL(4, 2) AS d35,
  (price * 39 + bidder) % 1000 AS n36, channel[:5] AS t37, price,
  channel, ((price + 38) % 10000 / 100)::DECIMAL(4, 2) AS d38, (price * 42 + bidder) % 1000 AS n39,
  channel[:3] AS t40, ((price + 41) % 10000 / 100)::DECIMAL(4, 2) AS d41, (price * 45 + bidder) % 1000 AS n42,
  channel[:6] AS t43, ((price + 44) % 10000 / 100)::DECIMAL(4, 2) AS d44
FROM bids
