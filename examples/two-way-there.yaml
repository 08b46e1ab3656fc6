# Two databases that both take writes, each to rows of its own. Run this until it streams, and then two-way-back.yaml too.
version: 1
name: billing-there
mode: all
sources:
  - id: main
    url: postgresql://app@pg1:5432/billing
    password: ${env:SOURCE_PASSWORD}
target:
  url: postgresql://app@pg2:5432/billing
  password: ${env:TARGET_PASSWORD}
tables:
  include: ["public.*"]
stream:
  two-way: true
