-- ISO times with microseconds, long keys that need their quotes, and prices with fractions.
SELECT strftime(make_timestamp(ts * 1000 + price % 1000), '%Y-%m-%dT%H:%M:%S.%fZ') AS placed,
       format('Lot {}, "{}" in /catalogue/{}', auction, md5(auction::TEXT)[:12], md5((auction % 97)::TEXT)[:20]) AS lot,
       bidder, (price / 100)::DECIMAL(8, 2) AS price
FROM bids
