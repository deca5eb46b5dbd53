-- Cold chain audit: quarter hours in which a unit left its allowed range.
-- Freezers (FZ-*) must stay at or below -15, fridges between 2 and 8.
CREATE TABLE fridge_readings (
    unit_id      VARCHAR(10) NOT NULL COMMENT 'asset tag',
    site         VARCHAR(32)          COMMENT 'depot',
    reading_time TIMESTAMP(3)         COMMENT 'logger''s clock; always UTC',
    temp_c       DOUBLE               COMMENT 'empty when the probe is unplugged',
    humidity     INT,
    door_open    BOOLEAN,
    WATERMARK FOR reading_time AS reading_time - INTERVAL '1' MINUTE
) COMMENT 'Raw logger export'
WITH (
    'connector'        = 'filesystem',
    'path'             = 'inputs/fridges.csv',
    'format'           = 'csv',
    'csv.null-literal' = ''
);

SELECT
    unit_id,
    window_start,
    window_end,
    ROUND(AVG(temp_c), 3)               AS avg_temp,
    MAX(temp_c)                         AS max_temp,
    COUNT(*) - COUNT(temp_c)            AS missing_readings,
    COUNT(*) FILTER (WHERE door_open)   AS door_open_readings
FROM TABLE(
    TUMBLE(TABLE fridge_readings, DESCRIPTOR(reading_time), INTERVAL '15' MINUTES))
GROUP BY unit_id, window_start, window_end
HAVING (unit_id LIKE 'FZ-%' AND MAX(temp_c) > -15)
    OR (unit_id NOT LIKE 'FZ-%' AND (MIN(temp_c) < 2 OR MAX(temp_c) > 8));
