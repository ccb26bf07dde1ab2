tosca_definitions_version: cloudify_dsl_1_4

description: A private database and a cluster, which each take one change at a time. The inputs are what update.yaml changes.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-gcp-plugin

inputs:
  release: { default: one }
  tier: { default: db-f1-micro }
  nodes: { default: 1 }

dsl_definitions:
  gcp: &gcp { project: crash-test, zone: us-east1-b }

node_templates:
  access:
    type: cloudify.nodes.gcp.PrivateServiceAccess
    properties: { gcp_config: *gcp, name: services, range: 10.90.0.0/16 }
  sql:
    type: cloudify.nodes.gcp.SQLInstance
    properties: { gcp_config: *gcp, name: sql, database_version: POSTGRES_17, tier: { get_input: tier } }
    relationships: [{ type: cloudify.relationships.connected_to, target: access }]
  database:
    type: cloudify.nodes.gcp.SQLDatabase
    properties: { gcp_config: *gcp, name: shop }
    relationships: [{ type: cloudify.relationships.contained_in, target: sql }]
  user:
    type: cloudify.nodes.gcp.SQLUser
    properties: { gcp_config: *gcp, name: shop, password: { concat: [password-, { get_input: release }] } }
    relationships: [{ type: cloudify.relationships.contained_in, target: sql }]
  cluster:
    type: cloudify.nodes.gcp.KubernetesCluster
    properties: { gcp_config: *gcp, name: cluster, labels: { release: { get_input: release } } }
  pool:
    type: cloudify.nodes.gcp.KubernetesNodePool
    properties: { gcp_config: *gcp, name: pool, additional_settings: { initial_node_count: { get_input: nodes } } }
    relationships: [{ type: cloudify.relationships.contained_in, target: cluster }]
  monitoring:
    type: cloudify.nodes.gcp.KubernetesClusterMonitoring
    properties: { gcp_config: *gcp, monitoring_service: none }
    relationships:
      - { type: cloudify.relationships.depends_on, target: cluster }
      - { type: cloudify.relationships.depends_on, target: pool }
  abac:
    type: cloudify.nodes.gcp.KubernetesClusterlegacyAbac
    properties: { gcp_config: *gcp, enabled: true }
    relationships:
      - { type: cloudify.relationships.depends_on, target: cluster }
      - { type: cloudify.relationships.depends_on, target: monitoring }
  policy:
    type: cloudify.nodes.gcp.KubernetesClusterNetworkPolicy
    properties: { gcp_config: *gcp, network_policy_config: { enabled: true } }
    relationships:
      - { type: cloudify.relationships.depends_on, target: cluster }
      - { type: cloudify.relationships.depends_on, target: abac }
  search:
    type: cloudify.nodes.gcp.Gcp
    properties: { gcp_config: *gcp }
    relationships: [{ type: cloudify.relationships.depends_on, target: cluster }]
