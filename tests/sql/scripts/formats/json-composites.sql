CREATE TABLE t (
  id INT,
  a ARRAY<INT>,
  m MAP<STRING, INT>,
  r ROW<x INT, y STRING>,
  `r.x` INT,
  z INT
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/json-composites.jsonl',
  'format' = 'json',
  'json.ignore-parse-errors' = 'true'
);
SELECT id, CAST(a AS STRING) AS a, m, CAST(m AS STRING) AS m_text, r, r.x, `r.x` AS dotted, z FROM t;
