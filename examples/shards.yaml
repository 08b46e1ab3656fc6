# Merge the order shards of two MySQL servers into one PostgreSQL table. Their ids overlap, so the shard's name joins the key.
version: 1
name: all-orders
sources:
  - id: east
    url: mysql://app@db1:3306
    password: ${env:SOURCE_PASSWORD}
  - id: west
    url: mysql://app@db2:3306
    password: ${env:SOURCE_PASSWORD}
target:
  url: postgresql://app@pg2:5432/billing
  password: ${env:TARGET_PASSWORD}
tables:
  include: ['/store_\d+/.orders_*']
routes:
  - from: "store_*.orders_*"
    to: public.orders
columns:
  - table: "store_*.orders_*"
    column: store
    fill: namespace
    key: true
