-- The entries of a MAP are in the order of one hash, and are shown in that of another.
CREATE TABLE t (id INT, m MAP<STRING, INT>) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/json-map-order.jsonl',
  'format' = 'json'
);
SELECT id, m, CAST(m AS STRING) AS m_text FROM t;
