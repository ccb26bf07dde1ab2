tosca_definitions_version: cloudify_dsl_1_4

description: Pub/Sub, Logging and Monitoring, and a project. The inputs are what update.yaml changes.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-gcp-plugin

inputs:
  release: { default: one }
  deadline: { default: 10 }

dsl_definitions:
  gcp: &gcp { project: crash-test, zone: us-east1-b }

# A pull cannot be repeated without its message, nor a point at all. So they are undone only while no call is under way.
node_templates:
  project:
    type: cloudify.nodes.gcp.project
    properties: { gcp_config: *gcp, project_id: crash-annex, name: { concat: [Annex-, { get_input: release }] } }
    relationships: [{ type: cloudify.relationships.depends_on, target: points }]
  topic:
    type: cloudify.nodes.gcp.Topic
    properties: { gcp_config: *gcp, name: events }
  subscription:
    type: cloudify.nodes.gcp.Subscription
    properties: { gcp_config: *gcp, name: reader, ack_deadline_seconds: { get_input: deadline } }
    relationships: [{ type: cloudify.relationships.gcp.subscription_connected_to_topic, target: topic }]
  topic_policy:
    type: cloudify.nodes.gcp.TopicPolicy
    properties: { gcp_config: *gcp, policy: &policy { bindings: [{ role: roles/viewer, members: ["user:ann@example.com"] }] } }
    relationships: [{ type: cloudify.relationships.depends_on, target: topic }]
  subscription_policy:
    type: cloudify.nodes.gcp.SubscriptionPolicy
    properties: { gcp_config: *gcp, policy: *policy }
    relationships: [{ type: cloudify.relationships.depends_on, target: subscription }]
  message:
    type: cloudify.nodes.gcp.TopicMessage
    properties: { gcp_config: *gcp, messages: [{ data: hello }] }
    relationships:
      - { type: cloudify.relationships.depends_on, target: topic }
      - { type: cloudify.relationships.depends_on, target: subscription }
  pull:
    type: cloudify.nodes.gcp.PullRequest
    properties: { gcp_config: *gcp }
    relationships:
      - { type: cloudify.relationships.depends_on, target: subscription }
      - { type: cloudify.relationships.depends_on, target: message }
  acknowledge:
    type: cloudify.nodes.gcp.Acknowledge
    properties: { gcp_config: *gcp, ack_ids: { get_attribute: [pull, ack_ids] } }
    relationships: [{ type: cloudify.relationships.depends_on, target: subscription }]
  sink:
    type: cloudify.nodes.gcp.LoggingSink
    properties:
      gcp_config: *gcp
      log_sink: { name: audit, destination: storage.googleapis.com/audit, filter: { get_input: release } }
    relationships: [{ type: cloudify.relationships.depends_on, target: acknowledge }]
  exclusion:
    type: cloudify.nodes.gcp.LoggingExclusion
    properties: { gcp_config: *gcp, log_exclusion: { name: noise, filter: severity<INFO } }
    relationships: [{ type: cloudify.relationships.depends_on, target: acknowledge }]
  metric:
    type: cloudify.nodes.gcp.Logging.Projects.metrics
    properties: { gcp_config: *gcp, log_metric: { name: app/errors, filter: { get_input: release } } }
    relationships: [{ type: cloudify.relationships.depends_on, target: acknowledge }]
  group:
    type: cloudify.nodes.gcp.StackDriverGroup
    properties: { gcp_config: *gcp, display_name: web, filter_name: { get_input: release } }
    relationships: [{ type: cloudify.relationships.depends_on, target: acknowledge }]
  points:
    type: cloudify.nodes.gcp.StackDriverTimeSeries
    properties:
      gcp_config: *gcp
      time_series: { timeSeries: [{ metric: { type: custom.googleapis.com/releases }, resource: { type: global }, points: [{ interval: { endTime: "2026-01-01T00:00:00Z" }, value: { int64Value: 1 } }] }] }
  check:
    type: cloudify.nodes.gcp.StackDriverUpTimeCheckConfig
    properties:
      gcp_config: *gcp
      uptime_check_config: { displayName: { get_input: release }, timeout: 10s, httpCheck: { path: health }, monitoredResource: { type: uptime_url, labels: { host: example.com } } }
    relationships: [{ type: cloudify.relationships.depends_on, target: acknowledge }]
