-- One for every four bids, as Nexmark's persons.
SELECT ts, bidder AS id, 'Person ' || bidder AS name FROM bids WHERE price % 4 = 0
