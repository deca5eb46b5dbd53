CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
CREATE TABLE a (twice AS v * 2) LIKE t;
CREATE TABLE b (twice AS v * 3, WATERMARK FOR ts AS ts) LIKE a (OVERWRITING GENERATED OVERWRITING WATERMARKS);
CREATE TABLE c LIKE b (INCLUDING OPTIONS EXCLUDING ALL);
SELECT b.*, CURRENT_WATERMARK(ts) FROM b WHERE id < 15 UNION ALL SELECT c.*, 0, ts FROM c WHERE id = 1;
