-- The year of flights in its own order, again and again, each time 53 weeks later.
WITH flights AS (SELECT row_number() OVER () AS place, * FROM read_csv($data || '/flights.csv.gz'))
SELECT * EXCLUDE (place, turn) REPLACE (sched_dep + to_weeks(53 * turn::INT) AS sched_dep)
FROM flights, range($rows // 300000 + 1) AS turns(turn)
ORDER BY turn, place LIMIT $rows
