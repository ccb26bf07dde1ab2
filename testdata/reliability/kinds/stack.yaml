tosca_definitions_version: cloudify_dsl_1_4

description: Resources with an operation, with none, and with a name that GCP chooses. The inputs are what update.yaml changes.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-gcp-plugin

inputs:
  release: { default: one }

dsl_definitions:
  gcp: &gcp { project: crash-test, zone: us-east1-b }

node_templates:
  cache:
    type: cloudify.nodes.gcp.Resource
    properties: { gcp_config: *gcp, kind: redis/instances, name: cache, body: { tier: BASIC, memory_size_gb: 1, display_name: { get_input: release } } }
  queue:
    type: cloudify.nodes.gcp.Resource
    properties: { gcp_config: *gcp, kind: cloudtasks/queues, name: { get_input: release }, replace_on_change: [name] }
  channel:
    type: cloudify.nodes.gcp.Resource
    properties: { gcp_config: *gcp, kind: monitoring/notificationChannels, body: { type: email, display_name: { get_input: release } } }
