CREATE TABLE g (a BIGINT) WITH (
  'connector' = 'datagen',
  'fields.a.kind' = 'sequence', 'fields.a.start' = '-2', 'fields.a.end' = '100',
  'number-of-rows' = '5'
);
SELECT * FROM g;
