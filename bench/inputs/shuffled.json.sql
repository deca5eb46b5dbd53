-- Each line has its members in one of the 120 orders.
SELECT '{' || array_to_string(list_transform(list_sort(list_transform(
         ['"ts":' || ts, '"auction":' || auction, '"bidder":' || bidder, '"price":' || price, '"channel":"' || channel || '"'],
         lambda member, place: {rank: hash(ts, price, place), member: member})), lambda ranked: ranked.member), ',') || '}'
FROM bids
