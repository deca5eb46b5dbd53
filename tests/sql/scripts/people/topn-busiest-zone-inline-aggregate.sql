CREATE TABLE taxi_rides (
  ride_id BIGINT,
  driver STRING,
  pickup TIMESTAMP(3),
  dropoff TIMESTAMP(3),
  pickup_zone STRING,
  passenger_count INT,
  trip_km DOUBLE,
  fare_amount DECIMAL(10, 2),
  tip_amount DECIMAL(10, 2),
  payment_type STRING,
  WATERMARK FOR dropoff AS dropoff - INTERVAL '2' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/rides.csv',
  'format' = 'csv',
  'csv.null-literal' = ''
);

-- Which zone earned the most in each hour?
SELECT EXTRACT(HOUR FROM window_start) AS hour_of_day, pickup_zone, revenue, passengers
FROM (
  SELECT window_start, window_end, pickup_zone,
         SUM(fare_amount) AS revenue,
         SUM(passenger_count) AS passengers,
         ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY SUM(fare_amount) DESC) AS row_num
  FROM TABLE(TUMBLE(TABLE taxi_rides, DESCRIPTOR(dropoff), INTERVAL '1' HOUR))
  GROUP BY window_start, window_end, pickup_zone
)
WHERE row_num = 1;
