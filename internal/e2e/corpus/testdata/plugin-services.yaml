# Types beyond Compute and DNS in the manner of Cloudify's own plugin.yaml: properties reach the operations as
# inputs, and a type that only makes a call has no delete.
plugins:
  gcp_plugin: {executor: central_deployment_agent, package_name: cloudify-gcp-plugin, package_version: '1.4.3'}

node_types:
  cloudify.gcp.nodes.KubernetesCluster:
    derived_from: cloudify.nodes.Root
    properties:
      gcp_config: {default: {}}
      use_external_resource: {type: boolean, default: false}
      resource_id: {type: string, default: ''}
      name: {type: string, default: ''}
      additional_settings: {default: {}}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.container_engine.cluster.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        start: gcp_plugin.cloudify_gcp.container_engine.cluster.start
        stop: gcp_plugin.cloudify_gcp.container_engine.cluster.stop
        delete: gcp_plugin.cloudify_gcp.container_engine.cluster.delete
  cloudify.gcp.nodes.KubernetesNodePool:
    derived_from: cloudify.nodes.Root
    properties:
      gcp_config: {default: {}}
      use_external_resource: {type: boolean, default: false}
      resource_id: {type: string, default: ''}
      name: {type: string, default: ''}
      cluster_id: {type: string}
      additional_settings: {default: {}}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.container_engine.node_pool.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            cluster_id: {default: {get_property: [SELF, cluster_id]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        start: gcp_plugin.cloudify_gcp.container_engine.node_pool.start
        stop: gcp_plugin.cloudify_gcp.container_engine.node_pool.stop
        delete: gcp_plugin.cloudify_gcp.container_engine.node_pool.delete
  cloudify.gcp.nodes.KubernetesClusterMonitoring:
    derived_from: cloudify.nodes.Root
    properties:
      gcp_config: {default: {}}
      use_external_resource: {type: boolean, default: false}
      resource_id: {type: string, default: ''}
      monitoring_service: {type: string, default: none}
      cluster_id: {type: string}
      additional_settings: {default: {}}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.container_engine.monitoring.set_monitoring_service
          inputs:
            monitoring_service: {default: {get_property: [SELF, monitoring_service]}}
            cluster_id: {default: {get_property: [SELF, cluster_id]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.container_engine.monitoring.unset_monitoring_service
  cloudify.gcp.nodes.KubernetesClusterNetworkPolicy:
    derived_from: cloudify.nodes.Root
    properties:
      gcp_config: {default: {}}
      use_external_resource: {type: boolean, default: false}
      resource_id: {type: string, default: ''}
      network_policy_config: {description: The policy.}
      cluster_id: {type: string}
      additional_settings: {default: {}}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.container_engine.network_policy.enable_network_policy_addon
          inputs:
            cluster_id: {default: {get_property: [SELF, cluster_id]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        start:
          implementation: gcp_plugin.cloudify_gcp.container_engine.network_policy.create_network_policy_config
          inputs:
            network_policy_config: {default: {get_property: [SELF, network_policy_config]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        stop: gcp_plugin.cloudify_gcp.container_engine.network_policy.delete_network_policy_config
        delete: gcp_plugin.cloudify_gcp.container_engine.network_policy.disable_network_policy_addon
  cloudify.gcp.nodes.Topic:
    derived_from: cloudify.nodes.Root
    properties:
      gcp_config: {default: {}}
      use_external_resource: {type: boolean, default: false}
      resource_id: {type: string, default: ''}
      name: {type: string}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.pubsub.topic.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
        delete: gcp_plugin.cloudify_gcp.pubsub.topic.delete
  cloudify.gcp.nodes.Subscription:
    derived_from: cloudify.nodes.Root
    properties:
      gcp_config: {default: {}}
      use_external_resource: {type: boolean, default: false}
      resource_id: {type: string, default: ''}
      name: {type: string, default: ''}
      topic: {type: string}
      push_config: {default: {}}
      ack_deadline_seconds: {description: Seconds.}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.pubsub.subscription.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            topic: {default: {get_property: [SELF, topic]}}
            push_config: {default: {get_property: [SELF, push_config]}}
            ack_deadline_seconds: {default: {get_property: [SELF, ack_deadline_seconds]}}
        delete: gcp_plugin.cloudify_gcp.pubsub.subscription.delete
  cloudify.gcp.nodes.TopicPolicy:
    derived_from: cloudify.nodes.Root
    properties:
      gcp_config: {default: {}}
      use_external_resource: {type: boolean, default: false}
      resource_id: {type: string, default: ''}
      policy: {default: {}}
      topic: {type: string}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.pubsub.topic_policy.set_policy
          inputs:
            policy: {default: {get_property: [SELF, policy]}}
            topic: {default: {get_property: [SELF, topic]}}
  cloudify.gcp.nodes.SubscriptionPolicy:
    derived_from: cloudify.nodes.Root
    properties:
      gcp_config: {default: {}}
      use_external_resource: {type: boolean, default: false}
      resource_id: {type: string, default: ''}
      policy: {default: {}}
      subscription: {type: string}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.pubsub.subscription_policy.set_policy
          inputs:
            policy: {default: {get_property: [SELF, policy]}}
            subscription: {default: {get_property: [SELF, subscription]}}
  cloudify.gcp.nodes.TopicMessage:
    derived_from: cloudify.nodes.Root
    properties:
      gcp_config: {default: {}}
      use_external_resource: {type: boolean, default: false}
      resource_id: {type: string, default: ''}
      messages: {default: []}
      topic: {type: string}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.pubsub.message.publish
          inputs:
            messages: {default: {get_property: [SELF, messages]}}
            topic: {default: {get_property: [SELF, topic]}}
  cloudify.gcp.nodes.PullRequest:
    derived_from: cloudify.nodes.Root
    properties:
      gcp_config: {default: {}}
      use_external_resource: {type: boolean, default: false}
      resource_id: {type: string, default: ''}
      subscription: {type: string, default: ''}
      return_immediately: {type: boolean, default: false}
      max_messages: {type: integer, default: 1}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.pubsub.pull_request.pull
          inputs:
            subscription: {default: {get_property: [SELF, subscription]}}
            return_immediately: {default: {get_property: [SELF, return_immediately]}}
            max_messages: {default: {get_property: [SELF, max_messages]}}
  cloudify.gcp.nodes.Acknowledge:
    derived_from: cloudify.nodes.Root
    properties:
      gcp_config: {default: {}}
      use_external_resource: {type: boolean, default: false}
      resource_id: {type: string, default: ''}
      subscription: {type: string, default: ''}
      ack_ids: {default: []}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.pubsub.acknowledge.create
          inputs:
            subscription: {default: {get_property: [SELF, subscription]}}
            ack_ids: {default: {get_property: [SELF, ack_ids]}}
  cloudify.gcp.nodes.LoggingSink:
    derived_from: cloudify.nodes.Root
    properties:
      gcp_config: {default: {}}
      parent: {type: string}
      log_sink: {default: {}}
      sink_type: {type: string}
      unique_writer_identity: {type: boolean, required: false}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.logging.sink.create
          inputs:
            parent: {default: {get_property: [SELF, parent]}}
            log_sink: {default: {get_property: [SELF, log_sink]}}
            sink_type: {default: {get_property: [SELF, sink_type]}}
        delete:
          implementation: gcp_plugin.cloudify_gcp.logging.sink.delete
          inputs:
            sink_type: {default: {get_property: [SELF, sink_type]}}
        update:
          implementation: gcp_plugin.cloudify_gcp.logging.sink.update
          inputs:
            parent: {default: {get_property: [SELF, parent]}}
            log_sink: {default: {get_property: [SELF, log_sink]}}
            sink_type: {default: {get_property: [SELF, sink_type]}}
  cloudify.gcp.nodes.LoggingExclusion:
    derived_from: cloudify.nodes.Root
    properties:
      gcp_config: {default: {}}
      parent: {type: string}
      log_exclusion: {default: {}}
      exclusion_type: {type: string}
      update_mask: {type: boolean, required: false}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.logging.exclusion.create
          inputs:
            parent: {default: {get_property: [SELF, parent]}}
            log_exclusion: {default: {get_property: [SELF, log_exclusion]}}
            exclusion_type: {default: {get_property: [SELF, exclusion_type]}}
        delete:
          implementation: gcp_plugin.cloudify_gcp.logging.exclusion.delete
          inputs:
            exclusion_type: {default: {get_property: [SELF, exclusion_type]}}
        update:
          implementation: gcp_plugin.cloudify_gcp.logging.exclusion.update
          inputs:
            parent: {default: {get_property: [SELF, parent]}}
            log_exclusion: {default: {get_property: [SELF, log_exclusion]}}
            exclusion_type: {default: {get_property: [SELF, exclusion_type]}}
  cloudify.gcp.nodes.Logging.Projects.metrics:
    derived_from: cloudify.nodes.Root
    properties:
      gcp_config: {default: {}}
      parent: {type: string}
      log_metric: {default: {}}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.logging.project_metrics.create
          inputs:
            parent: {default: {get_property: [SELF, parent]}}
            log_metric: {default: {get_property: [SELF, log_metric]}}
        delete: gcp_plugin.cloudify_gcp.logging.project_metrics.delete
        update:
          implementation: gcp_plugin.cloudify_gcp.logging.project_metrics.update
          inputs:
            parent: {default: {get_property: [SELF, parent]}}
            log_metric: {default: {get_property: [SELF, log_metric]}}
  cloudify.gcp.nodes.Logging.BillingAccounts.sinks: {derived_from: cloudify.gcp.nodes.LoggingSink, properties: {sink_type: {default: BillingAccount}}}
  cloudify.gcp.nodes.Logging.BillingAccounts.exclusions: {derived_from: cloudify.gcp.nodes.LoggingExclusion, properties: {exclusion_type: {default: BillingAccount}}}
  cloudify.gcp.nodes.Logging.Folders.sinks: {derived_from: cloudify.gcp.nodes.LoggingSink, properties: {sink_type: {default: Folder}}}
  cloudify.gcp.nodes.Logging.Folders.exclusions: {derived_from: cloudify.gcp.nodes.LoggingExclusion, properties: {exclusion_type: {default: Folder}}}
  cloudify.gcp.nodes.Logging.Organizations.sinks: {derived_from: cloudify.gcp.nodes.LoggingSink, properties: {sink_type: {default: Organization}}}
  cloudify.gcp.nodes.Logging.Organizatios.exclusions: {derived_from: cloudify.gcp.nodes.LoggingExclusion, properties: {exclusion_type: {default: Organization}}}
  cloudify.gcp.nodes.Logging.Projects.sinks: {derived_from: cloudify.gcp.nodes.LoggingSink, properties: {sink_type: {default: Project}}}
  cloudify.gcp.nodes.Logging.Projects.exclusions: {derived_from: cloudify.gcp.nodes.LoggingExclusion, properties: {exclusion_type: {default: Project}}}

relationships:
  cloudify.gcp.relationships.subscription_connected_to_topic: {derived_from: cloudify.relationships.connected_to}

workflows:
  discover_and_deploy: {mapping: gcp_plugin.cloudify_gcp.workflows.discover.discover_and_deploy, parameters: {node_id: {default: ''}}}
