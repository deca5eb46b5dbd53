CREATE TABLE RideRequests (
    rideId      BIGINT,
    driverId    STRING,
    pickupTime  TIMESTAMP(3),
    dropoffTime TIMESTAMP(3),
    zoneName    STRING,
    riders      SMALLINT,
    distanceKm  FLOAT,
    fare        FLOAT,
    tip         STRING,
    payType     STRING,
    -- rows are written at drop-off, so pickups arrive well out of order
    WATERMARK FOR pickupTime AS pickupTime - INTERVAL '20' MINUTE
) WITH (
    'connector' = 'filesystem',
    'path'      = 'inputs/rides.csv',
    'format'    = 'csv'
);

SELECT r.zoneName,
       HOP_END(r.pickupTime, INTERVAL '30' MINUTE, INTERVAL '1' HOUR) validFrom,
       COUNT(r.rideId) demand,
       COUNT(DISTINCT r.driverId) supply,
       LEAST(2.5, GREATEST(1.0, ROUND(COUNT(r.rideId) * 1.0 / COUNT(DISTINCT r.driverId), 1))) surge,
       SUM(TRY_CAST(r.tip AS DECIMAL(6, 2))) tips
FROM RideRequests r
WHERE r.zoneName <> 'Airport'
GROUP BY r.zoneName, HOP(r.pickupTime, INTERVAL '30' MINUTE, INTERVAL '1' HOUR);
