-- A string is neither cut nor padded to its declared length.
CREATE TABLE t (a CHAR(3), b VARCHAR(2)) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-lengths.csv',
  'format' = 'csv'
);
SELECT a || '|' AS a, b FROM t;
