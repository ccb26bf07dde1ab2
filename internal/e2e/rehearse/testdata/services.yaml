tosca_definitions_version: cloudify_dsl_1_4
imports: [cloudify/types/types.yaml, "plugin:cloudify-gcp-plugin"]
inputs:
  edition: {default: one}
  size: {default: 10}
dsl_definitions:
  - &config {project: shop-prod, zone: us-central1-a}
node_templates:
  apis:
    type: cloudify.nodes.gcp.ProjectService
    properties: {gcp_config: *config, services: [pubsub.googleapis.com]}
  net:
    type: cloudify.nodes.gcp.Network
    properties: {gcp_config: *config, name: shop}
  access:
    type: cloudify.nodes.gcp.PrivateServiceAccess
    properties: {gcp_config: *config}
    relationships: [{type: cloudify.relationships.connected_to, target: net}]
  sql:
    type: cloudify.nodes.gcp.SQLInstance
    properties: {gcp_config: *config, name: orders, database_version: MYSQL_8_0, disk_size: {get_input: size}, deletion_policy: delete}
    relationships: [{type: cloudify.relationships.connected_to, target: access}]
  database:
    type: cloudify.nodes.gcp.SQLDatabase
    properties: {gcp_config: *config, deletion_policy: delete}
    relationships: [{type: cloudify.relationships.contained_in, target: sql}]
  user:
    type: cloudify.nodes.gcp.SQLUser
    properties: {gcp_config: *config, password: {concat: [{get_secret: password}, {get_input: edition}]}}
    relationships: [{type: cloudify.relationships.contained_in, target: sql}]
  account:
    type: cloudify.nodes.gcp.ServiceAccount
    properties: {gcp_config: *config, name: shop-runner, display_name: {get_input: edition}}
  role:
    type: cloudify.nodes.gcp.IAM.Role
    properties: {gcp_config: *config, name: shopReader, title: {get_input: edition}, permissions: [storage.objects.get]}
  grant:
    type: cloudify.nodes.gcp.IAMMember
    properties: {gcp_config: *config, role: roles/viewer, members: [{concat: ["user:", {get_input: edition}, "@example.com"]}]}
    relationships: [{type: cloudify.relationships.gcp.grants_to, target: account}]
  bucket:
    type: cloudify.nodes.gcp.Bucket
    properties: {gcp_config: *config, name: shop-prod-assets, labels: {edition: {get_input: edition}}, deletion_policy: delete}
  page:
    type: cloudify.nodes.gcp.BucketObject
    properties: {gcp_config: *config, name: site/index one.html, content: {get_input: edition}}
    relationships: [{type: cloudify.relationships.contained_in, target: bucket}]
  readers:
    type: cloudify.nodes.gcp.IAMMember
    properties:
      gcp_config: *config
      role: roles/storage.objectViewer
      condition: {title: soon, expression: 'request.time < timestamp("2040-01-01T00:00:00Z")'}
    relationships:
      - {type: cloudify.relationships.gcp.grants_to, target: account}
      - {type: cloudify.relationships.gcp.grants_on, target: bucket}
  token:
    type: cloudify.nodes.gcp.Secret
    properties: {gcp_config: *config, name: token, value: {concat: [{get_secret: password}, {get_input: edition}]}, deletion_policy: delete}
  token_readers:
    type: cloudify.nodes.gcp.IAMMember
    properties: {gcp_config: *config, role: roles/secretmanager.secretAccessor}
    relationships:
      - {type: cloudify.relationships.gcp.grants_to, target: account}
      - {type: cloudify.relationships.gcp.grants_on, target: token}
  app:
    type: cloudify.nodes.gcp.CloudRunService
    properties: {gcp_config: *config, name: app, image: {concat: ["example.com/app:", {get_input: edition}]}, public: true, secrets: {TOKEN: token}}
    relationships:
      - {type: cloudify.relationships.gcp.runs_as, target: account}
      - {type: cloudify.relationships.gcp.uses_secret, target: token}
  key:
    type: cloudify.nodes.gcp.KMSKey
    properties: {gcp_config: *config, labels: {edition: {get_input: edition}}, deletion_policy: delete}
  cluster:
    type: cloudify.nodes.gcp.KubernetesCluster
    properties: {gcp_config: *config, name: shop, additional_settings: {resourceLabels: {edition: {get_input: edition}}}}
  pool:
    type: cloudify.nodes.gcp.KubernetesNodePool
    properties: {gcp_config: *config, name: extra, cluster_id: shop}
    relationships: [{type: cloudify.relationships.contained_in, target: cluster}]
  topic:
    type: cloudify.nodes.gcp.Topic
    properties: {gcp_config: *config, name: orders}
  subscription:
    type: cloudify.nodes.gcp.Subscription
    properties: {gcp_config: *config, name: billing, ack_deadline_seconds: {get_input: size}}
    relationships: [{type: cloudify.relationships.gcp.subscription_connected_to_topic, target: topic}]
  sink:
    type: cloudify.nodes.gcp.LoggingSink
    properties:
      gcp_config: *config
      name: audit
      log_sink: {destination: storage.googleapis.com/shop-prod-assets, filter: {get_input: edition}}
  group:
    type: cloudify.nodes.gcp.StackDriverGroup
    properties: {gcp_config: *config, display_name: {get_input: edition}, filter_name: 'resource.type = "gce_instance"'}
  cache:
    type: cloudify.nodes.gcp.Resource
    properties:
      gcp_config: {project: shop-cache, zone: us-central1-a}
      kind: redis/instances
      name: cache
      deletion_policy: delete
      body: {tier: BASIC, memorySizeGb: {get_input: size}}
  zone:
    type: cloudify.nodes.gcp.DNSZone
    properties: {gcp_config: *config, name: shop, dns_name: shop.example.}
  record:
    type: cloudify.nodes.gcp.DNSTXTRecord
    properties: {gcp_config: *config, name: edition, resources: [{get_input: edition}]}
    relationships: [{type: cloudify.relationships.gcp.dns_record_contained_in_zone, target: zone}]
