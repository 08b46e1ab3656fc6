# Keep an archive that follows the shop and forgets nothing.
version: 1
name: shop-archive
sources:
  - id: main
    url: mysql://app@db1:3306
    password: ${env:SHOP_PASSWORD}
target:
  url: postgresql://app@pg2:5432/billing
  password: ${env:TARGET_PASSWORD}
tables:
  include: [shop.orders]
routes:
  - from: shop.orders
    to: archive.orders
events:
  - table: "shop.*"
    ignore: [delete, truncate-table, drop-table, drop-column]
