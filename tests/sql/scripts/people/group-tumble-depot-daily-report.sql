-- ported from our 1.11 job
CREATE TABLE parcel_scan (
  barcode VARCHAR,
  hub VARCHAR,
  state VARCHAR,
  scanned VARCHAR,
  weight VARCHAR,
  zip INT,
  rowtime AS TO_TIMESTAMP(scanned, 'dd.MM.yyyy HH:mm:ss'),
  WATERMARK FOR rowtime AS rowtime - INTERVAL '30' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/parcel_scans.csv',
  'format' = 'csv',
  'csv.field-delimiter' = ';'
);

SELECT
  DATE_FORMAT(TUMBLE_START(rowtime, INTERVAL '1' DAY), 'EEE, d MMM yyyy') AS `day`,
  WEEK(CAST(TUMBLE_START(rowtime, INTERVAL '1' DAY) AS DATE)) AS calendar_week,
  SUBSTR(LPAD(CAST(zip AS VARCHAR), 5, '0'), 1, 2) AS zip_area,
  COUNT(DISTINCT barcode) AS parcels,
  SUM(CASE WHEN state = 'FAILED' THEN 1 ELSE 0 END) AS failed
FROM parcel_scan
WHERE state = 'DELIVERED' OR state = 'FAILED'
GROUP BY TUMBLE(rowtime, INTERVAL '1' DAY), SUBSTR(LPAD(CAST(zip AS VARCHAR), 5, '0'), 1, 2);
