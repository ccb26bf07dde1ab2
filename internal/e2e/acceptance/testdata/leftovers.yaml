# A stack whose parts hold on to each other, for the sweeper to take apart.
tosca_definitions_version: cloudify_dsl_1_4
imports: [cloudify/types/types.yaml, "plugin:cloudify-gcp-plugin"]
inputs:
  prefix: {type: string}
dsl_definitions:
  name: &name {concat: [{get_input: prefix}, -main]}
  in_subnet: &in_subnet [{type: cloudify.relationships.depends_on, target: subnet}]
node_templates:
  net: {type: cloudify.nodes.gcp.Network, properties: {name: *name, auto_subnets: false}}
  auto: {type: cloudify.nodes.gcp.Network, properties: {name: {concat: [{get_input: prefix}, -auto]}}}
  peering:
    type: cloudify.nodes.gcp.VPCNetworkPeering
    properties: {network: {get_attribute: [net, name]}, peerNetwork: {get_attribute: [auto, name]}}
  subnet:
    type: cloudify.nodes.gcp.SubNetwork
    properties: {name: {concat: [{get_input: prefix}, -subnet]}, subnet: 10.1.0.0/24}
    relationships: [{type: cloudify.relationships.gcp.contained_in_network, target: net}]
  router: {type: cloudify.nodes.gcp.Router, properties: {name: *name, nat: true}, relationships: *in_subnet}
  guard:
    type: cloudify.nodes.gcp.SecurityGroup
    properties: {name: *name, rules: [{allowed: {tcp: 80}, sources: 10.0.0.0/8}]}
    relationships: *in_subnet
  address: {type: cloudify.nodes.gcp.Address, properties: {name: *name}}
  disk: {type: cloudify.nodes.gcp.Volume, properties: {name: {concat: [{get_input: prefix}, -data]}}}
  vm:
    type: cloudify.nodes.gcp.Instance
    properties: {name: *name, image_id: debian-cloud/debian-12}
    relationships:
      - {type: cloudify.relationships.depends_on, target: subnet}
      - {type: cloudify.relationships.depends_on, target: disk}
      - {type: cloudify.relationships.gcp.instance_connected_to_ip, target: address}
  template:
    type: cloudify.nodes.gcp.InstanceTemplate
    properties: {name: *name, image_id: debian-cloud/debian-12}
    relationships: *in_subnet
  group:
    type: cloudify.nodes.gcp.ManagedInstanceGroup
    properties: {name: *name, autoscaling: {max_replicas: 2}}
    relationships: [{type: cloudify.relationships.depends_on, target: template}]
  check: {type: cloudify.nodes.gcp.HealthCheck, properties: {name: *name}}
  service:
    type: cloudify.nodes.gcp.BackendService
    properties: {name: *name, health_check: {get_attribute: [check, selfLink]}}
    relationships: [{type: cloudify.relationships.gcp.uses_as_backend, target: group}]
  map: {type: cloudify.nodes.gcp.UrlMap, properties: {name: *name, default_service: {get_attribute: [service, selfLink]}}}
  proxy: {type: cloudify.nodes.gcp.TargetProxy, properties: {name: *name, url_map: {get_attribute: [map, selfLink]}}}
  rule: {type: cloudify.nodes.gcp.GlobalForwardingRule, properties: {name: *name, target_proxy: {get_attribute: [proxy, selfLink]}}}
  zone:
    type: cloudify.nodes.gcp.DNSZone
    properties: {name: *name, dns_name: {concat: [{get_input: prefix}, .test.]}, visibility: private, networks: {get_attribute: [net, name]}}
  record:
    type: cloudify.nodes.gcp.DNSRecord
    properties: {resources: 10.1.0.9}
    relationships: [{type: cloudify.relationships.gcp.dns_record_contained_in_zone, target: zone}]
  access: {type: cloudify.nodes.gcp.PrivateServiceAccess, properties: {name: {concat: [{get_input: prefix}, -range]}}, relationships: *in_subnet}
  sql: {type: cloudify.nodes.gcp.SQLInstance, properties: {name: *name, database_version: POSTGRES_17}, relationships: *in_subnet}
  cluster: {type: cloudify.nodes.gcp.KubernetesCluster, properties: {name: *name}, relationships: *in_subnet}
  run: {type: cloudify.nodes.gcp.CloudRunService, properties: {name: *name, image: example/web}}
  account: {type: cloudify.nodes.gcp.ServiceAccount, properties: {name: *name}}
  role: {type: cloudify.nodes.gcp.IAM.Role, properties: {name: {string_replace: [*name, '-', _]}}}
  bucket: {type: cloudify.nodes.gcp.Bucket, properties: {name: *name}}
  page: {type: cloudify.nodes.gcp.BucketObject, properties: {bucket: {get_attribute: [bucket, name]}, name: *name}}
  secret: {type: cloudify.nodes.gcp.Secret, properties: {name: *name}}
  key: {type: cloudify.nodes.gcp.KMSKey, properties: {name: *name, key_ring: provision-acceptance}}
  topic: {type: cloudify.nodes.gcp.Topic, properties: {name: *name}}
  reader: {type: cloudify.nodes.gcp.Subscription, properties: {name: *name, topic: {get_attribute: [topic, name]}}}
  sink: {type: cloudify.nodes.gcp.LoggingSink, properties: {name: *name, log_sink: {destination: storage.googleapis.com/logs}}}
  exclusion: {type: cloudify.nodes.gcp.LoggingExclusion, properties: {name: *name, log_exclusion: {filter: noise}}}
  metric: {type: cloudify.nodes.gcp.Logging.Projects.metrics, properties: {name: *name, log_metric: {filter: errors}}}
  watched: {type: cloudify.nodes.gcp.StackDriverGroup, properties: {display_name: *name, filter_name: web}}
  uptime: {type: cloudify.nodes.gcp.StackDriverUpTimeCheckConfig, properties: {uptime_check_config: {displayName: *name, timeout: 10s}}}
