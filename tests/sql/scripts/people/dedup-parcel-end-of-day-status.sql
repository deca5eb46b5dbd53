CREATE TABLE tracking (
    tracking_no STRING,
    hub         STRING,
    status      STRING,
    scan_text   STRING,
    weight_text STRING,
    postcode    STRING,
    scan_time   AS TO_TIMESTAMP(scan_text, 'dd.MM.yyyy HH:mm:ss'),
    WATERMARK FOR scan_time AS scan_time - INTERVAL '10' MINUTE
) WITH (
    'connector' = 'filesystem',
    'path' = 'inputs/parcel_scans.csv',
    'format' = 'csv',
    'csv.field-delimiter' = ';'
);

/* Parcels whose last scan of the day leaves them undelivered. */
SELECT CAST(window_start AS DATE)                      AS business_date,
       tracking_no,
       hub,
       LOWER(REPLACE(status, '_', ' '))                AS status,
       CAST(scan_time AS TIME)                         AS last_scan,
       TIMESTAMPDIFF(HOUR, scan_time, window_end)      AS idle_hours,
       CAST(window_start AS DATE) + INTERVAL '2' DAY   AS escalate_on
FROM   (SELECT *,
               ROW_NUMBER() OVER (PARTITION BY tracking_no, window_start, window_end
                                  ORDER BY scan_time DESC) AS latest
        FROM   TUMBLE(TABLE tracking, DESCRIPTOR(scan_time), INTERVAL '1' DAY))
WHERE  latest < 2
  AND  status <> 'DELIVERED';
