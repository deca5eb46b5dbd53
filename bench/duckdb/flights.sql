COPY (
  SELECT origin, dest, day::TIMESTAMP AS window_start, (day + 1)::TIMESTAMP AS window_end, flights, miles, delay
  FROM (
    SELECT origin, dest, sched_dep::DATE AS day, count(*) AS flights, sum(distance) AS miles, avg(arr_delay) AS delay
    FROM read_csv('flights.csv', header = true, types = {sched_dep: 'TIMESTAMP', distance: 'BIGINT', arr_delay: 'BIGINT'})
    GROUP BY ALL)
) TO 'duckdb.csv';
