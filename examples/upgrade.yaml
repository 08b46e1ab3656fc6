# PostgreSQL to a newer PostgreSQL with little downtime: run it, verify it, and then cut over.
version: 1
name: billing-upgrade
sources:
  - id: main
    url: postgresql://app@pg1:5432/billing
    password: ${env:SOURCE_PASSWORD}
target:
  url: postgresql://app@pg2:5432/billing
  password: ${env:TARGET_PASSWORD}
tables:
  include: ["*.*"]
stream:
  check: true                      # compare each change after it is written
