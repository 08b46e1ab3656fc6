# PostgreSQL to PostgreSQL: from behind an SSH server, to a server whose certificate is checked.
version: 1
name: billing
sources:
  - id: main
    url: postgresql://app@localhost:5432/billing   # as the SSH server sees it
    password: ${env:SOURCE_PASSWORD}
    ssh:
      host: bastion.example.com
      user: dba
      key: ~/.ssh/id_ed25519
target:
  url: postgresql://app@pg.example.com:5432/billing
  password: ${env:TARGET_PASSWORD}
  tls: verify
  tls-ca: certificates/ca.pem
tables:
  include: ["*.*"]
