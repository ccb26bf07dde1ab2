tosca_definitions_version: cloudify_dsl_1_4

description: Cloud Armor, endpoint groups, a backend bucket and an SSL policy. The inputs are what update.yaml changes.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-gcp-plugin

inputs:
  rules:
    default:
      - { priority: 10, action: deny(403), sources: [192.0.2.0/24] }
      - { priority: 20, action: deny(403), sources: [198.51.100.0/24] }
      - { priority: 30, action: allow, sources: [203.0.113.0/24] }
  release: { default: one }
  port: { default: 81 }

dsl_definitions:
  gcp: &gcp { project: crash-test, zone: us-east1-b }

node_templates:
  armor:
    type: cloudify.nodes.gcp.SecurityPolicy
    properties: { gcp_config: *gcp, name: armor, rules: { get_input: rules } }
  edge:
    type: cloudify.nodes.gcp.SecurityPolicy
    properties: { gcp_config: *gcp, name: { get_input: release }, additional_settings: { type: CLOUD_ARMOR_EDGE } }
  assets:
    type: cloudify.nodes.gcp.BackendBucket
    properties: { gcp_config: *gcp, name: assets, bucket: { get_input: release }, security_policy: { get_attribute: [edge, selfLink] } }

  endpoints:
    type: cloudify.nodes.gcp.NetworkEndpointGroup
    properties: { gcp_config: *gcp, name: web, default_port: 80, endpoints: [{ instance: theirs, port: { get_input: port } }] }
  theirs:
    type: cloudify.nodes.gcp.Instance
    properties: { gcp_config: *gcp, use_external_resource: true, resource_id: theirs }
    relationships:
      - { type: cloudify.relationships.gcp.instance_connected_to_endpoint_group, target: endpoints }
  serverless:
    type: cloudify.nodes.gcp.NetworkEndpointGroup
    properties: { gcp_config: *gcp, name: run, cloud_run_service: { get_input: release } }
  service:
    type: cloudify.nodes.gcp.BackendService
    properties: { gcp_config: *gcp, name: run, security_policy: { get_attribute: [armor, selfLink] } }
    relationships:
      - { type: cloudify.relationships.gcp.uses_as_backend, target: serverless }

  url_map:
    type: cloudify.nodes.gcp.UrlMap
    properties: { gcp_config: *gcp, name: web, default_service: { get_attribute: [assets, selfLink] } }
  certificate:
    type: cloudify.nodes.gcp.SslCertificate
    properties: { gcp_config: *gcp, name: web, certificate: { type: file, data: first.crt }, private_key: { type: file, data: first.key } }
  tls:
    type: cloudify.nodes.gcp.SslPolicy
    properties: { gcp_config: *gcp, name: tls, additional_settings: { description: { get_input: release } } }
  proxy:
    type: cloudify.nodes.gcp.TargetProxy
    properties:
      gcp_config: *gcp
      name: web
      target_proxy_type: https
      url_map: { get_attribute: [url_map, selfLink] }
      ssl_certificate: { get_attribute: [certificate, selfLink] }
      ssl_policy: { get_attribute: [tls, selfLink] }
