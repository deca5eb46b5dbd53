-- Schichtbericht: Früh 06-14, Spät 14-22, Nacht 22-06
CREATE TABLE scans (
  sendung   STRING,
  depot     STRING,
  status    STRING,
  zeit_text STRING,
  gewicht   STRING, -- mit Dezimalkomma
  plz       INT,
  zeit AS TO_TIMESTAMP(zeit_text, 'dd.MM.yyyy HH:mm:ss'),
  kg   AS CAST(REPLACE(gewicht, ',', '.') AS DECIMAL(6, 2)),
  WATERMARK FOR zeit AS zeit - INTERVAL '14' DAY -- Handscanner laden manchmal erst Tage später hoch
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/parcel_scans.csv',
  'format' = 'csv',
  'csv.field-delimiter' = ';'
);

SELECT depot,
       DATE_FORMAT(window_start, 'dd.MM.yyyy') AS tag,
       CASE HOUR(window_start) WHEN 6 THEN 'Früh' WHEN 14 THEN 'Spät' ELSE 'Nacht' END AS schicht,
       COUNT(*) AS scans,
       SUM(kg) AS kg_gesamt
  FROM TABLE(TUMBLE(TABLE scans, DESCRIPTOR(zeit), INTERVAL '8' HOUR, INTERVAL '-2' HOUR))
 WHERE status <> 'DELIVERED'
 GROUP BY depot, window_start, window_end;
