-- Running earnings per driver for the night; a working day rolls over at 18:00.
CREATE TABLE trip (
  id INT,
  driver_id STRING,
  started TIMESTAMP(3),
  finished TIMESTAMP(3),
  area STRING,
  pax INT,
  distance DECIMAL(4,1),
  fare DECIMAL(8,2),
  tip DECIMAL(8,2),
  paid_by STRING,
  WATERMARK FOR finished AS finished - INTERVAL '3' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/rides.csv',
  'format' = 'csv',
  'csv.null-literal' = ''
);

SELECT CAST(SUBSTRING(driver_id FROM 2) AS INT) AS driver_no, window_start AS shift_start, window_end AS as_of,
  TRUNCATE(SUM(fare) * 0.75, 2) + COALESCE(SUM(tip), 0) AS earned,
  '$' || CAST(MAX(fare) AS VARCHAR) AS best_fare,
  SUM(distance) AS km
FROM CUMULATE(TABLE trip, DESCRIPTOR(finished), INTERVAL '2' HOUR, INTERVAL '12' HOUR, INTERVAL '6' HOUR)
GROUP BY driver_id, window_start, window_end;
