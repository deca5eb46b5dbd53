-- The shortest sequence ends the table.
CREATE TABLE g (a INT, s STRING, d DOUBLE, f FLOAT, absent INT) WITH (
  'connector' = 'datagen',
  'fields.a.kind' = 'sequence', 'fields.a.start' = '1', 'fields.a.end' = '5',
  'fields.s.kind' = 'sequence', 'fields.s.start' = '8', 'fields.s.end' = '11',
  'fields.d.kind' = 'sequence', 'fields.d.start' = '-1', 'fields.d.end' = '9',
  'fields.f.kind' = 'sequence', 'fields.f.start' = '1', 'fields.f.end' = '9',
  'fields.absent.null-rate' = '1',
  'number-of-rows' = '10'
);
SELECT * FROM g;
