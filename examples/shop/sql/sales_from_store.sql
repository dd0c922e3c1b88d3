select
  r.receipt as sale_id,
  r.day as sold_on,
  c._key as customer_key,
  cast(r.total as decimal(12, 2)) as amount
from raw.store_receipts r
left join mart.dim_customer c on c._source_system = 'store' and c.customer_id = r.card_no
where r.day >= {{window_start}} and r.day < {{window_end}}
