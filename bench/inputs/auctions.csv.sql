-- The other three, as Nexmark's auctions.
SELECT ts, auction AS id, bidder AS seller, price % 20 AS category FROM bids WHERE price % 4 <> 0
