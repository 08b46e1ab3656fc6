# A source of task.yaml, as DM has them since 2.0.
source-id: east
enable-gtid: true
from:
  host: db1
  port: 3306
  user: app
  password: "change-me"
