CREATE TABLE orders (
    order_id BIGINT,
    items ARRAY<ROW<sku STRING, qty INT, price DECIMAL(8, 2)>>,
    pay_time BIGINT,
    paid_at AS TO_TIMESTAMP_LTZ(pay_time, 3),
    WATERMARK FOR paid_at AS paid_at - INTERVAL '5' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'inputs/shop_orders.jsonl', 'format' = 'json');

-- one row per order line
CREATE VIEW order_lines AS
SELECT o.order_id, o.paid_at, i.sku, i.qty, i.price
FROM orders AS o
CROSS JOIN UNNEST(o.items) AS i (sku, qty, price);

SELECT window_start, window_end, sku, SUM(qty) AS units, SUM(qty * price) AS sales
FROM TABLE(TUMBLE(TABLE order_lines, DESCRIPTOR(paid_at), INTERVAL '6' HOURS))
GROUP BY window_start, window_end, sku;
