create temporary table rides (
    ride_id int primary key not enforced,
    driver string,
    pickup_at timestamp(0),
    dropoff_at timestamp(0),
    zone string,
    passengers tinyint,
    km double,
    fare decimal(7, 2),
    tip decimal(7, 2),
    payment string,
    duration_s as timestampdiff(second, pickup_at, dropoff_at),
    watermark for dropoff_at as dropoff_at - interval '2' minutes
) with (
    'connector' = 'filesystem',
    'path' = 'inputs/rides.csv',
    'format' = 'csv',
    'csv.ignore-parse-errors' = 'true'
);

select
    window_start,
    km_bucket,
    count(*) as rides,
    avg(km / (duration_s / 3600.0)) as avg_kmh,
    ceil(max(duration_s) / 60.0) as longest_min,
    sum(fare + coalesce(tip, 0)) as takings
from (
    select *, cast(least(floor(km / 5) * 5, 15) as int) as km_bucket
    from table(tumble(table rides, descriptor(dropoff_at), interval '2' hours))
    where duration_s between 60 and 7200
) w
group by window_start, window_end, km_bucket;
