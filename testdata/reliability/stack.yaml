tosca_definitions_version: cloudify_dsl_1_4

description: >-
  Every type and every relationship of the GCP plugin. The inputs are what update.yaml changes. The test makes the
  files that are named here, and the VM called theirs.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-gcp-plugin

inputs:
  certificate: { default: first.crt }
  certificate_key: { default: first.key }
  tarball: { default: first.tar.gz }
  machine_type: { default: e2-small }
  boot_image: { default: debian-cloud/debian-12 }
  release: { default: one }
  number: { default: 20 }
  rules:
    default:
      - { allowed: { tcp: [80] }, sources: [10.0.0.0/8] }
      - { allowed: { tcp: [81] }, sources: [10.0.0.0/8] }
  only_before: { default: 1 }
  only_after: { default: 0 }

dsl_definitions:
  gcp: &gcp { project: crash-test, zone: us-east1-b }
  in_network: &in_network { type: cloudify.relationships.gcp.contained_in_network, target: network }
  in_subnet: &in_subnet { type: cloudify.relationships.gcp.instance_contained_in_network, target: subnet }
  in_zone: &in_zone { type: cloudify.relationships.gcp.dns_record_contained_in_zone, target: zone }
  only_before: &only_before { scalable: { properties: { default_instances: { get_input: only_before }, min_instances: 0 } } }
  only_after: &only_after { scalable: { properties: { default_instances: { get_input: only_after }, min_instances: 0 } } }

node_templates:
  network:
    type: cloudify.nodes.gcp.Network
    properties: { gcp_config: *gcp, name: main, auto_subnets: false }
  subnet:
    type: cloudify.nodes.gcp.SubNetwork
    properties: { gcp_config: *gcp, name: main, subnet: 10.10.0.0/20 }
    relationships: [*in_network]
  peer_network:
    type: cloudify.nodes.gcp.Network
    properties: { gcp_config: *gcp, name: peer, auto_subnets: false }
  peering:
    type: cloudify.nodes.gcp.VPCNetworkPeering
    properties:
      gcp_config: *gcp
      name: main-to-peer
      network: { get_attribute: [network, selfLink] }
      peerNetwork: { get_attribute: [peer_network, selfLink] }
    relationships:
      - { type: cloudify.relationships.gcp.vpn_network_peering_connected_to_network, target: network }
  route:
    type: cloudify.nodes.gcp.Route
    properties: { gcp_config: *gcp, name: out, dest_range: 192.0.2.0/24, priority: { get_input: number } }
    relationships: [*in_network]
  router:
    type: cloudify.nodes.gcp.Router
    properties: { gcp_config: *gcp, name: nat, nat: true }
    relationships: [*in_network]
  firewall:
    type: cloudify.nodes.gcp.FirewallRule
    properties: { gcp_config: *gcp, name: ssh, sources: [10.0.0.0/8], allowed: { tcp: [22] }, priority: { get_input: number } }
    relationships: [*in_network]
  security_group:
    type: cloudify.nodes.gcp.SecurityGroup
    properties: { gcp_config: *gcp, name: web, rules: { get_input: rules } }
    relationships: [*in_network]
  later_security_group:
    type: cloudify.nodes.gcp.SecurityGroup
    capabilities: *only_after
    properties: { gcp_config: *gcp, name: later, rules: [{ allowed: { tcp: [82] }, sources: [10.0.0.0/8] }] }
    relationships: [*in_network]

  key:
    type: cloudify.nodes.gcp.KeyPair
    properties: { gcp_config: *gcp, user: admin, private_key_path: admin.pem }
  image:
    type: cloudify.nodes.gcp.Image
    properties: { gcp_config: *gcp, image_name: custom, image_path: { get_input: tarball } }
  address:
    type: cloudify.nodes.gcp.Address
    properties: { gcp_config: *gcp, name: regional, additional_settings: { labels: { release: { get_input: release } } } }
  ephemeral_address:
    type: cloudify.nodes.gcp.ExternalIP
    properties: { gcp_config: *gcp }

  # The update stops this VM, and replaces the next.
  resized:
    type: cloudify.nodes.gcp.Instance
    properties:
      gcp_config: *gcp
      name: resized
      image_id: debian-cloud/debian-12
      instance_type: { get_input: machine_type }
      metadata: { release: { get_input: release } }
    relationships:
      - *in_subnet
      - { type: cloudify.relationships.gcp.instance_connected_to_keypair, target: key }
      - { type: cloudify.relationships.gcp.instance_connected_to_security_group, target: security_group }
      - { type: cloudify.relationships.gcp.instance_connected_to_security_group, target: later_security_group }
      - { type: cloudify.relationships.gcp.instance_connected_to_ip, target: ephemeral_address }
      - { type: cloudify.relationships.gcp.instance_connected_to_instance_group, target: earlier_group }
  rebuilt:
    type: cloudify.nodes.gcp.Instance
    properties: { gcp_config: *gcp, name: rebuilt, image_id: { get_input: boot_image }, external_ip: true }
    relationships:
      - *in_subnet
      - { type: cloudify.relationships.gcp.instance_connected_to_instance_group, target: group }
  data:
    type: cloudify.nodes.gcp.Volume
    properties: { gcp_config: *gcp, name: data, size: { get_input: number } }
    relationships:
      - { type: cloudify.relationships.gcp.instance_connected_to_disk, target: rebuilt }
  backups:
    type: cloudify.nodes.gcp.Snapshot
    properties: { gcp_config: *gcp, disk_name: data }
  application:
    type: cloudify.nodes.Application
    relationships:
      - { type: cloudify.relationships.gcp.contained_in_compute, target: resized }
  private:
    type: cloudify.nodes.gcp.Instance
    properties: { gcp_config: *gcp, name: private, image_id: debian-cloud/debian-12, external_ip: true }
    relationships: [*in_subnet]
  no_access:
    type: cloudify.nodes.gcp.Access
    properties: { gcp_config: *gcp, name: External NAT, interface: nic0 }
    relationships:
      - { type: cloudify.relationships.gcp.instance_remove_access_config, target: private }
  # What relationships add to a VM that is not ours takes calls of its own, and must be undone.
  theirs:
    type: cloudify.nodes.gcp.Instance
    properties: { gcp_config: *gcp, use_external_resource: true, resource_id: theirs }
    relationships:
      - { type: cloudify.relationships.gcp.instance_connected_to_security_group, target: security_group }
      - { type: cloudify.relationships.gcp.instance_connected_to_ip, target: address }

  group:
    type: cloudify.nodes.gcp.InstanceGroup
    properties: { gcp_config: *gcp, name: web, named_ports: [{ name: http, port: { get_input: number } }] }
    relationships: [*in_network]
  earlier_group:
    type: cloudify.nodes.gcp.InstanceGroup
    capabilities: *only_before
    properties: { gcp_config: *gcp, name: earlier, named_ports: [{ name: http, port: 80 }] }
    relationships: [*in_network]
  template:
    type: cloudify.nodes.gcp.InstanceTemplate
    properties: { gcp_config: *gcp, name: worker, image_id: debian-cloud/debian-12, instance_type: { get_input: machine_type } }
    relationships:
      - { type: cloudify.relationships.gcp.contained_in_network, target: subnet }
  workers:
    type: cloudify.nodes.gcp.ManagedInstanceGroup
    properties:
      gcp_config: *gcp
      name: workers
      instance_template: { get_attribute: [template, selfLink] }
      autoscaling: { min_replicas: 1, max_replicas: { get_input: number } }

  http_check:
    type: cloudify.nodes.gcp.HealthCheck
    properties: { gcp_config: *gcp, name: http, port: { get_input: number } }
  backend:
    type: cloudify.nodes.gcp.BackendService
    properties: { gcp_config: *gcp, name: web, health_check: { get_attribute: [http_check, selfLink] } }
    relationships:
      - { type: cloudify.relationships.gcp.uses_as_backend, target: group }
      - { type: cloudify.relationships.gcp.uses_as_backend, target: earlier_group }
  url_map:
    type: cloudify.nodes.gcp.UrlMap
    properties: { gcp_config: *gcp, name: web, default_service: { get_attribute: [backend, selfLink] } }
  certificate:
    type: cloudify.nodes.gcp.SslCertificate
    properties:
      gcp_config: *gcp
      name: web
      certificate: { type: file, data: { get_input: certificate } }
      private_key: { type: file, data: { get_input: certificate_key } }
  proxy:
    type: cloudify.nodes.gcp.TargetProxy
    properties:
      gcp_config: *gcp
      name: web
      target_proxy_type: https
      url_map: { get_attribute: [url_map, selfLink] }
      ssl_certificate: { get_attribute: [certificate, selfLink] }
  global_address:
    type: cloudify.nodes.gcp.GlobalAddress
    properties: { gcp_config: *gcp, name: global, additional_settings: { labels: { release: { get_input: release } } } }
  static_address:
    type: cloudify.nodes.gcp.StaticIP
    properties: { gcp_config: *gcp, name: static }
  global_rule:
    type: cloudify.nodes.gcp.GlobalForwardingRule
    properties: { gcp_config: *gcp, name: web, port_range: "443", ip_address: { get_attribute: [global_address, address] } }
    relationships:
      - { type: cloudify.relationships.gcp.forwarding_rule_connected_to_target_proxy, target: proxy }

  tcp_check:
    type: cloudify.nodes.gcp.HealthCheck
    properties: { gcp_config: *gcp, name: tcp, health_check_type: tcp }
  internal_backend:
    type: cloudify.nodes.gcp.RegionBackendService
    properties:
      gcp_config: *gcp
      name: internal
      protocol: TCP
      health_check: { get_attribute: [tcp_check, selfLink] }
      additional_settings: { loadBalancingScheme: INTERNAL }
    relationships:
      - { type: cloudify.relationships.gcp.uses_as_region_backend, target: workers }
  internal_rule:
    type: cloudify.nodes.gcp.ForwardingRule
    properties:
      gcp_config: *gcp
      name: internal
      scheme: INTERNAL
      ports: [{ get_input: number }]
      network: { get_attribute: [network, selfLink] }
      subnet: { get_attribute: [subnet, selfLink] }
      backend_service: { get_attribute: [internal_backend, selfLink] }

  zone:
    type: cloudify.nodes.gcp.DNSZone
    properties: { gcp_config: *gcp, name: main, dns_name: crash.example., additional_settings: { description: { get_input: release } } }
  a:
    type: cloudify.nodes.gcp.DNSRecord
    properties: { gcp_config: *gcp }
    relationships:
      - *in_zone
      - { type: cloudify.relationships.gcp.dns_record_connected_to_instance, target: rebuilt }
      - { type: cloudify.relationships.gcp.dns_record_connected_to_instance, target: resized }
      - { type: cloudify.relationships.gcp.dns_record_connected_to_ip, target: static_address }
  aaaa:
    type: cloudify.nodes.gcp.DNSAAAARecord
    properties: { gcp_config: *gcp, resources: ["2001:db8::1"] }
    relationships: [*in_zone]
  caa:
    type: cloudify.nodes.gcp.DNSCAARecord
    properties: { gcp_config: *gcp, resources: ['0 issue "ca.example"'] }
    relationships: [*in_zone]
  cname:
    type: cloudify.nodes.gcp.DNSCNAMERecord
    properties: { gcp_config: *gcp, name: { get_input: release }, resources: [a.crash.example.] }
    relationships: [*in_zone]
  mx:
    type: cloudify.nodes.gcp.DNSMXRecord
    properties: { gcp_config: *gcp, resources: [10 a.crash.example.] }
    relationships: [*in_zone]
  ns:
    type: cloudify.nodes.gcp.DNSNSRecord
    properties: { gcp_config: *gcp, resources: [a.crash.example.] }
    relationships: [*in_zone]
  srv:
    type: cloudify.nodes.gcp.DNSSRVRecord
    properties: { gcp_config: *gcp, name: _sip._tcp, resources: [0 0 5060 a.crash.example.] }
    relationships: [*in_zone]
  txt:
    type: cloudify.nodes.gcp.DNSTXTRecord
    properties: { gcp_config: *gcp, resources: [{ get_input: release }] }
    relationships: [*in_zone]
