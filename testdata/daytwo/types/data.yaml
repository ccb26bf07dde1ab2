# Rows of TestEveryType in internal/e2e/daytwo, which explains the keys.
Bucket:
  object: storage#bucket it*
  stack:
    it: {is: Bucket, name: it_files, labels: {team: web}}
  created: {location: US-CENTRAL1, labels.team: web, iamConfiguration.uniformBucketLevelAccess.enabled: true}
  updates:
    - {set: {labels: {env: prod}, versioning: true}, expect: {labels.env: prod, versioning.enabled: true}}
    - {set: {uniform_access: false}, expect: {iamConfiguration.uniformBucketLevelAccess.enabled: false}}
    - {set: {storage_class: nearline}, expect: {storageClass: NEARLINE}}
    - {set: {additional_settings: {lifecycle: {rule: [{action: {type: Delete}, condition: {age: 30}}]}}}, expect: {lifecycle.rule.0.condition.age: 30}}
  drift: ['PATCH @ {"labels": {"team": "db"}}']
  users:
    page: {is: BucketObject, content: hello, links: [contained_in it]}
    grant: {is: IAMMember, role: roles/storage.objectViewer, members: [allUsers], links: [grants_on it]}
  replacements:
    - {set: {name: it_too}, expect: {name: it_too}}
    - {set: {location: eu}, object: GET /storage/v1/b/it_too iamConfiguration, expect: {uniformBucketLevelAccess.enabled: true}}

BucketObject:
  object: GET /storage/v1/b/files/o items.0
  stack:
    bucket: {is: Bucket, name: files}
    it: {is: BucketObject, name: docs/read me.txt, content: one, links: [contained_in bucket]}
  created: {name: docs/read me.txt, contentType: text/plain, size: 3}
  updates:
    - {set: {content: longer}, expect: {size: 6}}
    - {set: {additional_settings: {cache_control: no-store}}, expect: {cacheControl: no-store}}
  drift: ['PATCH /storage/v1/b/files/o/docs%2Fread%20me.txt {"contentType": "text/html"}']
  delete: DELETE /storage/v1/b/files/o/docs%2Fread%20me.txt
  replacements:
    - {set: {name: other.txt}, expect: {name: other.txt}}

PrivateServiceAccess:
  object: address it
  stack:
    network: {is: Network, auto_subnets: false}
    it: {is: PrivateServiceAccess, name: it, range: 10.8.0.0/16, links: [contained_in_network network]}
  created: {address: 10.8.0.0, prefixLength: 16, purpose: VPC_PEERING}
  updates:
    - {set: {additional_settings: {labels: {team: db}}}, expect: {labels.team: db}}
  delete: none
  replacements:
    - {set: {range: /20}, expect: {prefixLength: 20}}

SQLInstance:
  object: sql#instance it*
  stack:
    it: {is: SQLInstance, name: it, database_version: POSTGRES_16, labels: {team: db}}
  created: {settings.tier: db-f1-micro, settings.userLabels.team: db}
  updates:
    - {set: {labels: {env: prod}}, expect: {settings.userLabels.env: prod}}
    - {set: {disk_size: 20}, expect: {settings.dataDiskSizeGb: 20}, final: true}
    - {set: {password: their-own}, sends: [users.update]}
    - {set: {additional_settings: {settings: {database_flags: [{name: max_connections, value: '50'}]}}}, expect: {settings.databaseFlags.#: 1}, outage: true}
    - {set: {tier: db-g1-small}, expect: {settings.tier: db-g1-small}, outage: true}
    - {set: {database_version: POSTGRES_17, labels: {env: test}}, expect: {databaseVersion: POSTGRES_17}, outage: true, final: true}
    - {set: {labels: {env: null}}, final: true}
  drift: ['PATCH @ {"settings": {"tier": "db-g1-small"}}']
  users:
    database: {is: SQLDatabase, links: [contained_in it]}
    user: {is: SQLUser, links: [contained_in it]}
  replacements:
    - {set: {region: us-east1}, expect: {region: us-east1}, asked: true}
    - {set: {database_version: MYSQL_8_4}, expect: {databaseVersion: MYSQL_8_4}, asked: true}

SQLDatabase:
  object: sql#database it*
  stack:
    server: &server {is: SQLInstance, name: server, database_version: MYSQL_8_4}
    it: {is: SQLDatabase, charset: utf8mb4, links: [contained_in server]}
  created: {charset: utf8mb4}
  updates:
    - {set: {collation: utf8mb4_bin}, expect: {collation: utf8mb4_bin}, final: true}
  drift: ['PATCH @ {"charset": "latin1"}']
  replacements:
    - {set: {name: it_too}, expect: {name: it_too}, asked: true}

SQLUser:
  object: sql#user it
  stack:
    server: *server
    it: {is: SQLUser, links: [contained_in server]}
  created: {host: '%'}
  updates:
    - {set: {password: their-own}, sends: [users.update]}
  delete: DELETE /sqladmin/v1/projects/day-two/instances/server/users?name=it&host=%25
  replacements:
    - {set: {host: 10.%}, expect: {host: 10.%}}
