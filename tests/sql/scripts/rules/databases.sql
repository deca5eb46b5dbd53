CREATE TABLE t (
  ts TIMESTAMP(3), id INT, k STRING, v INT, price DECIMAL(6, 2), f FLOAT,
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/events.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
CREATE DATABASE d;
CREATE VIEW d.t AS SELECT id + 100 AS id FROM t;
USE d;
SELECT * FROM t WHERE id < 103 UNION ALL SELECT t.id FROM default_database.t WHERE id < 3;
