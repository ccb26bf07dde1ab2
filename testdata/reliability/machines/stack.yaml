tosca_definitions_version: cloudify_dsl_1_4

description: Schedules, a regional disk, IPv6, and a group that is rolled. The inputs are what update.yaml changes.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-gcp-plugin

inputs:
  release: { default: one }
  number: { default: 20 }
  subnet_ipv6: { default: none }
  changed: { default: false }
  disk_policies: { default: [] }

dsl_definitions:
  gcp: &gcp { project: crash-test, zone: us-east1-b }

node_templates:
  subnet:
    type: cloudify.nodes.gcp.SubNetwork
    properties:
      gcp_config: *gcp
      name: dual
      subnet: 10.10.0.0/20
      ipv6: { get_input: subnet_ipv6 }
      additional_settings: { network: global/networks/default }
  address:
    type: cloudify.nodes.gcp.GlobalAddress
    properties: { gcp_config: *gcp, name: front, ip_version: ipv6 }
  hours:
    type: cloudify.nodes.gcp.ResourcePolicy
    properties: { gcp_config: *gcp, name: { get_input: release }, instance_schedule: { time_zone: UTC, vm_stop_schedule: { schedule: 0 19 * * * } } }
  vm:
    type: cloudify.nodes.gcp.Instance
    properties:
      gcp_config: *gcp
      name: vm
      image_id: debian-cloud/debian-12
      ipv6: { get_input: changed }
      can_ip_forward: { get_input: changed }
      resource_policies: [{ get_attribute: [hours, selfLink] }]
    relationships:
      - { type: cloudify.relationships.gcp.contained_in_network, target: subnet }
  nightly:
    type: cloudify.nodes.gcp.ResourcePolicy
    properties:
      gcp_config: *gcp
      name: nightly
      snapshot_schedule:
        schedule: { daily_schedule: { days_in_cycle: 1, start_time: "04:00" } }
        retention_policy: { max_retention_days: { get_input: number } }
  data:
    type: cloudify.nodes.gcp.Volume
    properties:
      gcp_config: *gcp
      name: data
      size: { get_input: number }
      replica_zones: [us-east1-b, us-east1-c]
      resource_policies: { get_input: disk_policies }
      additional_settings: { type: pd-balanced }
    relationships:
      - { type: cloudify.relationships.depends_on, target: nightly }
      - { type: cloudify.relationships.gcp.instance_connected_to_disk, target: vm }
  template:
    type: cloudify.nodes.gcp.InstanceTemplate
    properties: { gcp_config: *gcp, name: worker, image_id: debian-cloud/debian-12, labels: { release: { get_input: release } } }
  workers:
    type: cloudify.nodes.gcp.ManagedInstanceGroup
    properties: { gcp_config: *gcp, name: workers, size: 2, instance_template: { get_attribute: [template, selfLink] } }
