tosca_definitions_version: cloudify_dsl_1_4

description: What the state beside this file was installed from. Neither may change.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-gcp-plugin

inputs:
  domain: { default: shop.example. }

dsl_definitions:
  gcp: &gcp { project: shop-project, zone: us-east1-b }

node_templates:
  network:
    type: cloudify.nodes.gcp.Network
    properties: { gcp_config: *gcp }
  http:
    type: cloudify.nodes.gcp.SecurityGroup
    properties: { gcp_config: *gcp, rules: [{ allowed: { tcp: [80] }, sources: [10.0.0.0/8] }] }
    relationships:
      - { type: cloudify.relationships.gcp.contained_in_network, target: network }
  address:
    type: cloudify.nodes.gcp.Address
    properties: { gcp_config: *gcp }
  group:
    type: cloudify.nodes.gcp.InstanceGroup
    properties: { gcp_config: *gcp, named_ports: [{ name: http, port: 80 }] }
    relationships:
      - { type: cloudify.relationships.gcp.contained_in_network, target: network }
  web:
    type: cloudify.nodes.gcp.Instance
    properties: { gcp_config: *gcp, image_id: debian-cloud/debian-12, labels: { tier: web } }
    relationships:
      - { type: cloudify.relationships.gcp.instance_contained_in_network, target: network }
      - { type: cloudify.relationships.gcp.instance_connected_to_security_group, target: http }
      - { type: cloudify.relationships.gcp.instance_connected_to_ip, target: address }
      - { type: cloudify.relationships.gcp.instance_connected_to_instance_group, target: group }
  data:
    type: cloudify.nodes.gcp.Volume
    properties: { gcp_config: *gcp }
    relationships:
      - { type: cloudify.relationships.gcp.instance_connected_to_disk, target: web }
  default_network:
    type: cloudify.nodes.gcp.Network
    properties: { gcp_config: *gcp, use_external_resource: true, resource_id: default }
  zone:
    type: cloudify.nodes.gcp.DNSZone
    properties: { gcp_config: *gcp, dns_name: { get_input: domain } }
  www:
    type: cloudify.nodes.gcp.DNSRecord
    properties: { gcp_config: *gcp }
    relationships:
      - { type: cloudify.relationships.gcp.dns_record_contained_in_zone, target: zone }
      - { type: cloudify.relationships.gcp.dns_record_connected_to_ip, target: address }

outputs:
  host: { value: { concat: [www., { get_attribute: [zone, dnsName] }] } }
