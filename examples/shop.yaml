# MySQL to PostgreSQL: copy the shop database, then keep it in step.
version: 1
name: shop
mode: all                          # full (copy), incremental (stream) or all
sources:
  - id: main
    url: mysql://app@db1:3306
    password: ${env:SHOP_PASSWORD}
target:
  url: postgresql://app@pg1:5432/shop
  password: ${env:TARGET_PASSWORD}
tables:
  include: ["shop.*"]
  exclude: ["shop.tmp_*"]
routes:
  - from: "shop.*"
    to: "public.*"
