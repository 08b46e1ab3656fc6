# Fill a staging database with recent rows and no personal data. Reset the task to fill it again.
version: 1
name: billing-staging
mode: full
sources:
  - id: main
    url: postgresql://app@pg1:5432/billing
    password: ${env:SOURCE_PASSWORD}
target:
  url: postgresql://app@pg2:5432/billing
  password: ${env:TARGET_PASSWORD}
tables:
  include: ["public.*"]
  exclude: ["public.tmp_*"]
columns:
  - table: public.invoices
    column: email
    drop: true
rows:
  - table: public.invoices
    where: "issued >= '2025-01-01'"
copy:
  existing: truncate
  rows-per-second: 50000           # spare the source
