CREATE TABLE edge (
  `@timestamp` TIMESTAMP_LTZ(3),
  ip STRING,
  service STRING,
  http ROW<status SMALLINT>,
  WATERMARK FOR `@timestamp` AS `@timestamp` - INTERVAL '10' SECOND
) WITH (
  'connector' = 'filesystem', 'path' = 'inputs/gateway.jsonl',
  'format' = 'json', 'json.timestamp-format.standard' = 'ISO-8601'
);

-- bursts of rejected requests per /24 and service
CREATE VIEW rejected AS
SELECT `@timestamp` AS ts, ip, service,
       CONCAT_WS('.', SPLIT_INDEX(ip, '.', 0), SPLIT_INDEX(ip, '.', 1), SPLIT_INDEX(ip, '.', 2), '0/24') AS subnet
FROM edge e
WHERE e.http.status BETWEEN 400 AND 499;

SELECT subnet, service, window_start, window_end, COUNT(*) hits, COUNT(DISTINCT ip) hosts
FROM TABLE(SESSION(TABLE rejected PARTITION BY (subnet, service), DESCRIPTOR(ts), INTERVAL '3' MINUTE))
GROUP BY subnet, service, window_start, window_end
HAVING COUNT(*) >= 2;
