# The way back of two-way-there.yaml. Let applications write to pg2 only once this streams.
version: 1
name: billing-back
mode: incremental
sources:
  - id: main
    url: postgresql://app@pg2:5432/billing
    password: ${env:TARGET_PASSWORD}
target:
  url: postgresql://app@pg1:5432/billing
  password: ${env:SOURCE_PASSWORD}
tables:
  include: ["public.*"]
stream:
  two-way: true
