tosca_definitions_version: cloudify_dsl_1_4

description: An internal application load balancer. The inputs are what update.yaml changes.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-gcp-plugin

inputs:
  certificate: { default: first.crt }
  certificate_key: { default: first.key }
  port: { default: 80 }
  tls_version: { default: TLS_1_1 }
  release: { default: one }

dsl_definitions:
  gcp: &gcp { project: crash-test, zone: us-east1-b }

node_templates:
  proxies:
    type: cloudify.nodes.gcp.SubNetwork
    properties:
      gcp_config: *gcp
      name: proxies
      subnet: 10.20.0.0/23
      additional_settings: { network: global/networks/default, purpose: REGIONAL_MANAGED_PROXY, role: ACTIVE }
  check:
    type: cloudify.nodes.gcp.HealthCheck
    properties: { gcp_config: *gcp, name: web, region: us-east1, port: { get_input: port } }
  service:
    type: cloudify.nodes.gcp.RegionBackendService
    properties:
      gcp_config: *gcp
      name: web
      health_check: { get_attribute: [check, selfLink] }
      additional_settings: { load_balancing_scheme: INTERNAL_MANAGED }
  url_map:
    type: cloudify.nodes.gcp.UrlMap
    properties: { gcp_config: *gcp, name: { get_input: release }, region: us-east1, default_service: { get_attribute: [service, selfLink] } }
  certificate:
    type: cloudify.nodes.gcp.SslCertificate
    properties:
      gcp_config: *gcp
      name: web
      region: us-east1
      certificate: { type: file, data: { get_input: certificate } }
      private_key: { type: file, data: { get_input: certificate_key } }
  tls:
    type: cloudify.nodes.gcp.SslPolicy
    properties: { gcp_config: *gcp, name: tls, region: us-east1, min_tls_version: { get_input: tls_version } }
  proxy:
    type: cloudify.nodes.gcp.TargetProxy
    properties:
      gcp_config: *gcp
      name: web
      region: us-east1
      target_proxy_type: https
      url_map: { get_attribute: [url_map, selfLink] }
      ssl_certificate: { get_attribute: [certificate, selfLink] }
      ssl_policy: { get_attribute: [tls, selfLink] }
  rule:
    type: cloudify.nodes.gcp.ForwardingRule
    properties:
      { gcp_config: *gcp, name: web, scheme: INTERNAL_MANAGED, port_range: 443, ip_address: 10.142.0.99, target_proxy: { get_attribute: [proxy, selfLink] } }
    relationships:
      - { type: cloudify.relationships.depends_on, target: proxies }
