-- A DECIMAL with too many digits is NULL, and no error.
CREATE TABLE t (a DECIMAL(3, 1)) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/csv-decimal-overflow.csv',
  'format' = 'csv'
);
SELECT * FROM t;
