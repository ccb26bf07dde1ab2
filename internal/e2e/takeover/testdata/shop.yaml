tosca_definitions_version: cloudify_dsl_1_4
imports: [cloudify/types/types.yaml, "plugin:cloudify-gcp-plugin", "plugin:cloudify-utilities-plugin"]
inputs:
  port: {default: 8080}
  greeting: {default: hello}
  user: {default: ann}
dsl_definitions:
  config: &config {project: sandbox-project, zone: us-east1-b}
node_templates:
  net: {type: cloudify.nodes.gcp.Network, properties: {client_config: *config, name: shop, auto_subnets: false}}
  other: {type: cloudify.nodes.gcp.Network, properties: {client_config: *config, name: other, auto_subnets: false}}
  default: {type: cloudify.nodes.gcp.Network, properties: {client_config: *config, name: default, use_external_resource: true}}
  peering:
    type: cloudify.nodes.gcp.VPCNetworkPeering
    properties: {client_config: *config, network: shop, peerNetwork: other}
    relationships: [{type: cloudify.relationships.depends_on, target: net}, {type: cloudify.relationships.depends_on, target: other}]
  rule:
    type: cloudify.nodes.gcp.FirewallRule
    properties: {client_config: *config, allowed: {udp: [53], tcp: [443, 80]}, sources: [10.0.0.0/8, bastion]}
  sg:
    type: cloudify.nodes.gcp.SecurityGroup
    properties:
      client_config: *config
      rules: [{allowed: {tcp: [80]}, sources: [0.0.0.0/0]}, {allowed: {tcp: [22]}, sources: [10.0.0.0/8]}]
  key: {type: cloudify.nodes.gcp.KeyPair, properties: {client_config: *config, user: {get_input: user}, private_key_path: shop.pem}}
  debian:
    type: cloudify.nodes.gcp.Image
    properties: {client_config: {project: debian-cloud, zone: global}, use_external_resource: true, family: debian-12}
  init: {type: cloudify.nodes.CloudInit.CloudConfig, properties: {resource_config: {runcmd: [{get_input: greeting}]}}}
  ip: {type: cloudify.nodes.gcp.Address, properties: {client_config: *config}}
  group: {type: cloudify.nodes.gcp.InstanceGroup, properties: {client_config: *config, named_ports: [{name: http, port: 80}]}}
  web:
    type: cloudify.nodes.gcp.Instance
    properties:
      client_config: *config
      agent_config: {install_method: none}
      image_id: {get_attribute: [debian, selfLink]}
      additional_settings:
        metadata: {items: [{key: user-data, value: {get_attribute: [init, cloud_config]}}]}
    relationships:
      - {type: cloudify.relationships.gcp.instance_connected_to_keypair, target: key}
      - {type: cloudify.relationships.gcp.instance_connected_to_security_group, target: sg}
      - {type: cloudify.relationships.gcp.instance_connected_to_ip, target: ip}
      - {type: cloudify.relationships.gcp.instance_connected_to_instance_group, target: group}
  data:
    type: cloudify.nodes.gcp.Volume
    properties: {client_config: *config, image: projects/debian-cloud/global/images/family/debian-12}
    relationships: [{type: cloudify.relationships.gcp.instance_connected_to_disk, target: web}]
  app:
    type: cloudify.nodes.SoftwareComponent
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: note.sh, executor: central_deployment_agent, inputs: {word: {get_attribute: [web, ip]}}}
        delete: {implementation: note.sh, executor: central_deployment_agent, inputs: {word: {get_attribute: [SELF, token]}}}
    relationships: [{type: cloudify.relationships.gcp.contained_in_compute, target: web}]
  route:
    type: cloudify.nodes.gcp.Route
    properties: {client_config: *config, dest_range: 192.168.0.0/24, additional_settings: {description: ours}}
    relationships: [{type: cloudify.relationships.depends_on, target: web}]
  check: {type: cloudify.nodes.gcp.HealthCheck, properties: {client_config: *config, port: {get_input: port}}}
  service:
    type: cloudify.nodes.gcp.BackendService
    properties: {client_config: *config, health_check: {get_attribute: [check, selfLink]}}
    relationships: [{type: cloudify.relationships.gcp.uses_as_backend, target: group}]
  map: {type: cloudify.nodes.gcp.UrlMap, properties: {client_config: *config, default_service: {get_attribute: [service, selfLink]}}}
  certificate:
    type: cloudify.nodes.gcp.SslCertificate
    properties: {client_config: *config, certificate: {type: file, data: shop.crt}, private_key: {type: file, data: shop.key}}
  proxy:
    type: cloudify.nodes.gcp.TargetProxy
    properties:
      client_config: *config
      target_proxy_type: https
      url_map: {get_attribute: [map, selfLink]}
      ssl_certificate: {get_attribute: [certificate, selfLink]}
  front: {type: cloudify.nodes.gcp.GlobalAddress, properties: {client_config: *config}}
  forward:
    type: cloudify.nodes.gcp.GlobalForwardingRule
    properties: {client_config: *config, port_range: '443', ip_address: {get_attribute: [front, address]}}
    relationships: [{type: cloudify.relationships.gcp.forwarding_rule_connected_to_target_proxy, target: proxy}]
  spare: {type: cloudify.nodes.gcp.ExternalIP, properties: {client_config: *config}}
  backup: {type: cloudify.nodes.gcp.Snapshot, properties: {client_config: *config}}
  zone: {type: cloudify.nodes.gcp.DNSZone, properties: {client_config: *config, dns_name: shop.test.}}
  spf:
    type: cloudify.nodes.gcp.DNSTXTRecord
    properties: {client_config: *config, resources: [v=spf1 -all]}
    relationships: [{type: cloudify.relationships.gcp.dns_record_contained_in_zone, target: zone}]
