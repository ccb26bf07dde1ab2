tosca_definitions_version: cloudify_dsl_1_4
imports: [cloudify/types/types.yaml, "plugin:cloudify-gcp-plugin"]
dsl_definitions:
  - &config {project: shop-prod, zone: us-central1-a}
  - &theirs {gcp_config: *config, use_external_resource: true, name: theirs}
node_templates:
  net: {type: cloudify.nodes.gcp.Network, properties: *theirs}
  subnet:
    type: cloudify.nodes.gcp.SubNetwork
    properties: {<<: *theirs, name: their-subnet, region: us-central1}
    relationships: [{type: cloudify.relationships.gcp.contained_in_network, target: net}]
  image: {type: cloudify.nodes.gcp.Image, properties: {gcp_config: *config, use_external_resource: true, image_name: theirs}}
  disk: {type: cloudify.nodes.gcp.Volume, properties: {<<: *theirs, name: their-disk}}
  address: {type: cloudify.nodes.gcp.Address, properties: {<<: *theirs, region: us-central1}}
  account: {type: cloudify.nodes.gcp.ServiceAccount, properties: *theirs}
  zone: {type: cloudify.nodes.gcp.DNSZone, properties: {<<: *theirs, dns_name: shop.example.}}
  topic: {type: cloudify.nodes.gcp.Topic, properties: *theirs}
  bucket: {type: cloudify.nodes.gcp.Bucket, properties: *theirs}
  sql: {type: cloudify.nodes.gcp.SQLInstance, properties: *theirs}
  secret: {type: cloudify.nodes.gcp.Secret, properties: *theirs}
  cluster: {type: cloudify.nodes.gcp.KubernetesCluster, properties: *theirs}
  template: {type: cloudify.nodes.gcp.InstanceTemplate, properties: *theirs}
  map: {type: cloudify.nodes.gcp.UrlMap, properties: *theirs}
  certificate: {type: cloudify.nodes.gcp.SslCertificate, properties: *theirs}

  # These use them.
  own_subnet:
    type: cloudify.nodes.gcp.SubNetwork
    properties: {gcp_config: *config, region: us-east1, subnet: 10.142.0.0/24}
    relationships: [{type: cloudify.relationships.gcp.contained_in_network, target: net}]
  on_subnet:
    type: cloudify.nodes.gcp.Instance
    properties: {gcp_config: *config, image_id: {get_attribute: [image, selfLink]}}
    relationships:
      - {type: cloudify.relationships.gcp.instance_contained_in_network, target: subnet}
      - {type: cloudify.relationships.depends_on, target: disk}
      - {type: cloudify.relationships.gcp.instance_connected_to_ip, target: address}
      - {type: cloudify.relationships.gcp.runs_as, target: account}
  on_network:
    type: cloudify.nodes.gcp.Instance
    properties: {gcp_config: *config, image_id: debian-cloud/debian-12}
    relationships: [{type: cloudify.relationships.gcp.instance_contained_in_network, target: net}]
  with_no_node:
    type: cloudify.nodes.gcp.Instance
    properties: {gcp_config: {<<: *config, network: named-only}, image_id: projects/shop-images/global/images/family/base}
  record:
    type: cloudify.nodes.gcp.DNSRecord
    properties: {gcp_config: *config, name: www.shop.example., resources: [192.0.2.7]}
    relationships: [{type: cloudify.relationships.gcp.dns_record_contained_in_zone, target: zone}]
  subscription:
    type: cloudify.nodes.gcp.Subscription
    properties: {gcp_config: *config}
    relationships: [{type: cloudify.relationships.gcp.subscription_connected_to_topic, target: topic}]
  page:
    type: cloudify.nodes.gcp.BucketObject
    properties: {gcp_config: *config, content: hello}
    relationships: [{type: cloudify.relationships.contained_in, target: bucket}]
  user:
    type: cloudify.nodes.gcp.SQLUser
    properties: {gcp_config: *config}
    relationships: [{type: cloudify.relationships.contained_in, target: sql}]
  grant:
    type: cloudify.nodes.gcp.IAMMember
    properties: {gcp_config: *config, role: roles/secretmanager.secretAccessor}
    relationships:
      - {type: cloudify.relationships.gcp.grants_to, target: account}
      - {type: cloudify.relationships.gcp.grants_on, target: secret}
  app:
    type: cloudify.nodes.gcp.CloudRunService
    properties: {gcp_config: *config, image: example.com/app, secrets: {TOKEN: theirs}}
    relationships: [{type: cloudify.relationships.gcp.runs_as, target: account}]
  pool:
    type: cloudify.nodes.gcp.KubernetesNodePool
    properties: {gcp_config: *config, name: extra, cluster_id: theirs}
    relationships: [{type: cloudify.relationships.contained_in, target: cluster}]
  group:
    type: cloudify.nodes.gcp.ManagedInstanceGroup
    properties: {gcp_config: *config, size: 1, instance_template: {get_attribute: [template, selfLink]}}
  proxy:
    type: cloudify.nodes.gcp.TargetProxy
    properties:
      gcp_config: *config
      target_proxy_type: https
      url_map: {get_attribute: [map, selfLink]}
      ssl_certificate: {get_attribute: [certificate, selfLink]}
