-- The acquirer sends UTC text; finance closes the books on São Paulo time.
CREATE TABLE vendas (
  id STRING,
  cartao STRING,
  loja STRING,
  mcc INT,
  pais STRING,
  moeda STRING,
  valor DECIMAL(15, 2),
  situacao STRING,
  data_utc TIMESTAMP(3),
  data_local AS TIMESTAMPADD(HOUR, -3, data_utc),
  WATERMARK FOR data_local AS data_local - INTERVAL '2' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'inputs/card_txns.csv',
  'format' = 'csv'
);

SELECT YEAR(window_start) * 100 + MONTH(window_start) AS competencia,
       'T' || CAST(QUARTER(window_start) AS STRING) AS trimestre,
       DAYOFMONTH(window_start) AS dia,
       DATE_FORMAT(window_start, 'HH:mm') || '-' || DATE_FORMAT(window_end, 'HH:mm') AS faixa,
       moeda,
       REPLACE(CAST(SUM(valor) AS STRING), '.', ',') AS total,
       MAX(data_utc) AS ultima_utc
FROM TABLE(TUMBLE(TABLE vendas, DESCRIPTOR(data_local), INTERVAL '90' MINUTE))
WHERE situacao NOT IN ('DECLINED', 'REFUNDED')
GROUP BY window_start, window_end, moeda;
