COPY (
  SELECT id, name, epoch_ms(w * 10000) AS window_start
  FROM (
    SELECT DISTINCT id, name, ts // 10000 AS w
    FROM read_csv('persons.csv', header = false, columns = {ts: 'BIGINT', id: 'BIGINT', name: 'VARCHAR'}))
  SEMI JOIN (
    SELECT seller AS id, ts // 10000 AS w
    FROM read_csv('auctions.csv', header = false, columns = {ts: 'BIGINT', id: 'BIGINT', seller: 'BIGINT', category: 'INT'}))
  USING (id, w)
) TO 'duckdb.csv';
