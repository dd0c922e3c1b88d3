select
  o.order_id as sale_id,
  cast(o.ordered_at as date) as sold_on,
  c._key as customer_key,
  cast(o.quantity * p.unit_price as decimal(12, 2)) as amount
from raw.web_orders o
left join raw.prices p on p.sku = o.sku
left join mart.dim_customer c on c._source_system = 'web' and c.customer_id = o.customer_id
where o.ordered_at >= {{window_start}} and o.ordered_at < {{window_end}}
