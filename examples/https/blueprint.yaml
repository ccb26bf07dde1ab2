tosca_definitions_version: cloudify_dsl_1_4

description: Web servers behind an HTTPS load balancer, which redirects plain HTTP.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-gcp-plugin

inputs:
  project:
    description: The GCP project. If empty, the environment's or the credentials' is used.
    type: string
    default: ""
  zone:
    type: string
    default: us-central1-a
  domain:
    description: The DNS zone to make, without the final dot. Use a domain of your own on a real project.
    type: string
    default: https-demo.example
  machine_type:
    type: string
    default: e2-micro
  managed_domains:
    description: The names for which Google issues and renews a certificate. Empty it to bring your own.
    default: [{ concat: [www., { get_input: domain }] }]
  certificate:
    description: Your own certificate; see own-certificate.yaml.
    default: {}
  private_key:
    description: The key of your own certificate.
    default: {}
  address_policy:
    description: With protect, no plan may delete or replace the public address.
    type: string
    default: delete

dsl_definitions:
  gcp_config: &gcp
    project: { get_input: project }
    zone: { get_input: zone }

node_templates:
  network:
    type: cloudify.nodes.gcp.Network
    properties:
      gcp_config: *gcp
      auto_subnets: false

  subnet:
    type: cloudify.nodes.gcp.SubNetwork
    properties:
      gcp_config: *gcp
      subnet: 10.20.0.0/20
    relationships:
      - { type: cloudify.relationships.gcp.contained_in_network, target: network }

  allow_load_balancer:
    type: cloudify.nodes.gcp.FirewallRule
    properties:
      gcp_config: *gcp
      # Google's proxies and health checks come from these ranges.
      sources: [130.211.0.0/22, 35.191.0.0/16]
      allowed: { tcp: [80] }
      target_tags: [web]
    relationships:
      - { type: cloudify.relationships.connected_to, target: network }

  web:
    type: cloudify.nodes.gcp.Instance
    capabilities:
      scalable:
        properties: { default_instances: 2, min_instances: 1, max_instances: 8 }
    properties:
      gcp_config: *gcp
      instance_type: { get_input: machine_type }
      image_id: debian-cloud/debian-12
      tags: [web]
      startup_script: |
        #!/bin/sh
        mkdir -p /srv/www
        echo "Hello from $(hostname)" > /srv/www/index.html
        systemd-run python3 -m http.server 80 --directory /srv/www
    relationships:
      - { type: cloudify.relationships.gcp.contained_in_network, target: subnet }
      - { type: cloudify.relationships.gcp.instance_connected_to_instance_group, target: group }

  group:
    type: cloudify.nodes.gcp.InstanceGroup
    properties:
      gcp_config: *gcp
      named_ports: [{ name: http, port: 80 }]
    relationships:
      - { type: cloudify.relationships.depends_on, target: network }

  health_check:
    type: cloudify.nodes.gcp.HealthCheck
    properties:
      gcp_config: *gcp
      legacy: false

  backend:
    type: cloudify.nodes.gcp.BackendService
    properties:
      gcp_config: *gcp
      health_check: { get_attribute: [health_check, selfLink] }
    relationships:
      - { type: cloudify.relationships.gcp.uses_as_backend, target: group }

  url_map:
    type: cloudify.nodes.gcp.UrlMap
    properties:
      gcp_config: *gcp
      default_service: { get_attribute: [backend, selfLink] }

  certificate:
    type: cloudify.nodes.gcp.SslCertificate
    properties:
      gcp_config: *gcp
      domains: { get_input: managed_domains }
      certificate: { get_input: certificate }
      private_key: { get_input: private_key }

  https_proxy:
    type: cloudify.nodes.gcp.TargetProxy
    properties:
      gcp_config: *gcp
      target_proxy_type: https
      url_map: { get_attribute: [url_map, selfLink] }
      ssl_certificate: { get_attribute: [certificate, selfLink] }

  address:
    type: cloudify.nodes.gcp.GlobalAddress
    properties:
      gcp_config: *gcp
      deletion_policy: { get_input: address_policy }

  https_rule:
    type: cloudify.nodes.gcp.GlobalForwardingRule
    properties:
      gcp_config: *gcp
      ip_address: { get_attribute: [address, address] }
      port_range: "443"
    relationships:
      - { type: cloudify.relationships.gcp.forwarding_rule_connected_to_target_proxy, target: https_proxy }

  redirect:
    type: cloudify.nodes.gcp.UrlMap
    properties:
      gcp_config: *gcp
      additional_settings:
        default_url_redirect: { https_redirect: true }

  http_proxy:
    type: cloudify.nodes.gcp.TargetProxy
    properties:
      gcp_config: *gcp
      url_map: { get_attribute: [redirect, selfLink] }

  http_rule:
    type: cloudify.nodes.gcp.GlobalForwardingRule
    properties:
      gcp_config: *gcp
      ip_address: { get_attribute: [address, address] }
    relationships:
      - { type: cloudify.relationships.gcp.forwarding_rule_connected_to_target_proxy, target: http_proxy }

  dns_zone:
    type: cloudify.nodes.gcp.DNSZone
    properties:
      gcp_config: *gcp
      name: { concat: [zone-, { get_sys: [deployment, id] }] }
      dns_name: { get_input: domain }

  www:
    type: cloudify.nodes.gcp.DNSRecord
    properties:
      gcp_config: *gcp
      ttl: 300
    relationships:
      - { type: cloudify.relationships.gcp.dns_record_contained_in_zone, target: dns_zone }
      - { type: cloudify.relationships.gcp.dns_record_connected_to_ip, target: address }

outputs:
  url:
    value: { concat: ["https://www.", { get_input: domain }] }
  servers:
    value: { get_attributes_list: [web, name] }
  name_servers:
    description: What to enter at the domain's registrar.
    value: { get_attribute: [dns_zone, nameServers] }
