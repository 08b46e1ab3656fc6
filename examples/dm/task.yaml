# DM: merge the order shards of two servers into one table.
#   crossdock run task.yaml --source-config east.yaml --source-config west.toml
name: orders
task-mode: all
is-sharding: true
meta-schema: dm_meta
enable-heartbeat: false

target-database:
  host: db3
  port: 3306
  user: app
  password: "change-me"

mysql-instances:
  - source-id: east
    black-white-list: stores
    route-rules: [orders, stores]
    filter-rules: [keep-history]
    column-mapping-rules: [east-ids]
    mydumper-config-name: small
    loader-config-name: small
    syncer-config-name: small
  - source-id: west
    black-white-list: stores
    route-rules: [orders, stores]
    filter-rules: [keep-history]
    column-mapping-rules: [west-ids]
    mydumper-config-name: small
    loader-config-name: small
    syncer-config-name: small

black-white-list:
  stores:
    do-dbs: ["~^store_\\d+$"]
    ignore-tables:
      - db-name: "store_*"
        tbl-name: "scratch"

routes:
  orders:
    schema-pattern: "store_*"
    table-pattern: "orders_*"
    target-schema: store
    target-table: orders
  stores:
    schema-pattern: "store_*"
    target-schema: store

filters:
  keep-history:
    schema-pattern: "store_*"
    table-pattern: "orders_*"
    events: [delete]
    action: Ignore

column-mappings:
  east-ids:
    schema-pattern: "store_*"
    table-pattern: "orders_*"
    expression: partition id
    source-column: id
    target-column: id
    arguments: ["1", store, orders, _]
  west-ids:
    schema-pattern: "store_*"
    table-pattern: "orders_*"
    expression: partition id
    source-column: id
    target-column: id
    arguments: ["2", store, orders, _]

mydumpers:
  small:
    mydumper-path: ./bin/mydumper
    threads: 2
    chunk-filesize: 32
    extra-args: --no-locks
loaders:
  small:
    pool-size: 4
    dir: ./dumped_data
syncers:
  small:
    worker-count: 4
    batch: 2000
