# PostgreSQL to MySQL: one copy, with a table and some columns changed on the way.
version: 1
name: crm
mode: full
sources:
  - id: main
    url: postgresql://app@pg1:5432/crm
    password: ${file:secrets/pg1}  # relative to this file
target:
  url: mysql://app@db1:3306
  password: ${file:secrets/db1}
tables:
  include:
    - "public.*"
    - 'archive.2019\.q4'           # a table whose name holds a dot
routes:                            # a table's own route beats that of its schema
  - from: public.person
    to: crm.customer
  - from: "public.*"
    to: "crm.*"
  - from: "archive.*"
    to: "crm.old_*"
columns:
  - table: public.person
    column: fullname
    rename: name
    type: varchar(200)
  - table: "public.*"
    column: legacy_id
    drop: true
copy:
  workers: 8
  chunk-rows: 200000
