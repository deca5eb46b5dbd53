-- Nine rows in ten have the same auction.
SELECT ts, if(hash(ts, price) % 10 = 0, auction, 77) AS auction, bidder, price, channel FROM bids
