tosca_definitions_version: cloudify_dsl_1_4
imports: [cloudify/types/types.yaml, "plugin:cloudify-gcp-plugin"]
dsl_definitions:
  config: &config {project: sandbox-project, zone: us-east1-b}
  after_topic: &after_topic [{type: cloudify.relationships.depends_on, target: topic}]
  after_cluster: &after_cluster [{type: cloudify.relationships.depends_on, target: cluster}]
node_templates:
  topic: {type: cloudify.nodes.gcp.Topic, properties: {client_config: *config, name: orders}}
  reader:
    type: cloudify.nodes.gcp.Subscription
    properties: {client_config: *config, topic: orders, ack_deadline_seconds: 0}
    relationships: *after_topic
  readers:
    type: cloudify.nodes.gcp.TopicPolicy
    properties: {client_config: *config, topic: orders, policy: {bindings: [{role: roles/pubsub.viewer, members: ["user:ann@example.com"]}]}}
    relationships: *after_topic
  hello:
    type: cloudify.nodes.gcp.TopicMessage
    properties: {client_config: *config, topic: orders, messages: [{data: hello}]}
    relationships: *after_topic
  role:
    type: cloudify.nodes.gcp.IAM.Role
    properties: {client_config: *config, name: shopViewer, permissions: [compute.disks.get], stage: GA}
  grant:
    type: cloudify.nodes.gcp.PolicyBinding
    properties: {client_config: *config, policy: {bindings: [{role: roles/viewer, members: ["user:ann@example.com"]}]}}
  cluster: {type: cloudify.nodes.gcp.KubernetesCluster, properties: {client_config: *config}}
  pool:
    type: cloudify.nodes.gcp.KubernetesNodePool
    properties: {client_config: *config, cluster_id: {get_attribute: [cluster, name]}, additional_settings: {initialNodeCount: 1}}
    relationships: *after_cluster
  abac:
    type: cloudify.nodes.gcp.KubernetesClusterlegacyAbac
    properties: {client_config: *config, cluster_id: {get_attribute: [cluster, name]}, enabled: true}
    relationships: *after_cluster
  exclusion:
    type: cloudify.nodes.gcp.Logging.Projects.exclusions
    properties: {client_config: *config, parent: projects/sandbox-project, log_exclusion: {name: noise, filter: severity<INFO}}
  metric:
    type: cloudify.nodes.gcp.Logging.Projects.metrics
    properties: {client_config: *config, parent: projects/sandbox-project, log_metric: {name: shop/errors, filter: severity>=ERROR}}
  sink:
    type: cloudify.nodes.gcp.Logging.Projects.sinks
    properties:
      client_config: *config
      parent: projects/sandbox-project
      log_sink: {name: audit, destination: pubsub.googleapis.com/projects/sandbox-project/topics/orders}
    relationships: *after_topic
  watched:
    type: cloudify.nodes.gcp.StackDriverGroup
    properties: {client_config: *config, project_id: sandbox-project, display_name: Shop, filter_name: 'resource.type = "gce_instance"'}
  uptime:
    type: cloudify.nodes.gcp.StackDriverUpTimeCheckConfig
    properties:
      client_config: *config
      project_id: sandbox-project
      uptime_check_config:
        displayName: Shop
        timeout: 10s
        httpCheck: {path: /}
        monitoredResource: {type: uptime_url, labels: {host: shop.test}}
