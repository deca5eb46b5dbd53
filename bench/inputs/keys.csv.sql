-- Each bidder comes twice, half the file apart, and in no order.
SELECT ts, auction, hash((row_number() OVER ()) % ($rows // 2)) >> 24 AS bidder, price, channel FROM bids
