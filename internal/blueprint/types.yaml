# The base types. Every release of Cloudify's types.yaml resolves to this file.

plugins:
  script:
    executor: host_agent
    package_name: cloudify-script-plugin
    install: false
  cloudify_composition:
    executor: central_deployment_agent
    package_name: cloudify-composition
    install: false

dsl_definitions:
  client: &client
    description: Another Manager, in Cloudify. Here all deployments share one state location, so it is not used.
    default: {}
  component_properties: &component_properties
    resource_config:
      description: >-
        A map with blueprint (id, blueprint_archive, main_file_name, external_resource) and deployment (id, inputs,
        labels, auto_inc_suffix, external_resource).
      default: {}
    secrets:
      description: A map of secrets for the child, beside those of this deployment.
      default: {}
    plugins:
      description: Plugins to upload, in Cloudify. Here they must be built in or installed, so it is not used.
      default: {}
    client: *client
  child_operations: &child_operations
    cloudify.interfaces.lifecycle:
      create: cloudify_composition.nothing
      configure: cloudify_composition.nothing
      start: cloudify_composition.install
      stop: cloudify_composition.nothing
      delete: cloudify_composition.uninstall
      refresh: cloudify_composition.refresh
      pull: cloudify_composition.refresh
    cloudify.interfaces.validation:
      check_status: cloudify_composition.check_status
  shared_operations: &shared_operations
    cloudify.interfaces.relationship_lifecycle:
      establish: &run_workflow
        implementation: cloudify_composition.run_workflow
        inputs:
          workflow_id: {description: The workflow to run in the target's deployment., default: ''}
          parameters: {description: Its parameters., default: {}}
          timeout: {description: How many seconds to wait for another run there to end., default: 10}
      unlink: *run_workflow
  unused: &unused
    description: Accepted for blueprints that set up an agent, and not used.
    required: false
  relationship_operations: &relationship_operations
    cloudify.interfaces.relationship_lifecycle:
      preconfigure: {}
      postconfigure: {}
      establish: {}
      unlink: {}
      update: {}
      check_drift: {}

data_types:
  cloudify.datatypes.AgentConfig:
    description: How to reach a host. No agent is installed; operations on host_agent run over SSH.
    properties:
      install_method:
        description: Whatever it says, no agent is installed.
        type: string
        default: remote
      user:
        description: The user to sign in as.
        type: string
        required: false
      key:
        description: The private key to sign in with, as a path or as its text.
        type: string
        required: false
      password:
        description: The password to sign in with.
        type: string
        required: false
      port:
        description: The SSH port.
        type: integer
        default: 22
      env:
        description: Environment variables for operations on the host.
        required: false
      network:
        <<: *unused
        default: default
      name: *unused
      service_name: *unused
      process_management: *unused
      min_workers: *unused
      max_workers: *unused
      disable_requiretty: *unused
      extra: &ssh_settings
        description: Settings for SSH, of which gateway, proxy_command and host_key_checking are read.
        required: false
      extra_env_path: *unused
      heartbeat: *unused
      transport: *unused
      protocol: *unused
      uri: *unused
      fabric_env: *ssh_settings
      executable_temp_path: *unused
      log_level: *unused
      log_max_bytes: *unused
      log_max_history: *unused
      wait_started_timeout: *unused
      wait_started_interval: *unused
      install_with_sudo: *unused
      basedir: *unused
      system_python: *unused
      package_url: *unused
      source_url: *unused
      distro: *unused
      distro_codename: *unused
      architecture: *unused

node_types:
  cloudify.nodes.Root:
    description: The ancestor of every node type. It does nothing until its operations are mapped.
    properties:
      use_external_resource:
        description: Whether the resource exists already, and is only looked up.
        type: boolean
        default: false
      resource_id:
        description: The name of the existing resource.
        required: false
    interfaces:
      cloudify.interfaces.lifecycle:
        precreate: {}
        create: {}
        configure: {}
        start: {}
        poststart: {}
        prestop: {}
        stop: {}
        delete: {}
        postdelete: {}
        preheal: {}
        heal: {}
        postheal: {}
        check_drift: {}
        preupdate: {}
        update: {}
        postupdate: {}
        update_config: {}
        update_apply: {}
        update_postapply: {}
        pull: {}
      cloudify.interfaces.validation:
        create: {}
        delete: {}
        creation: {}
        deletion: {}
        check_status: {}
      cloudify.interfaces.monitoring:
        start: {}
        stop: {}

  cloudify.nodes.Compute:
    derived_from: cloudify.nodes.Root
    description: A machine. It is the host of the nodes that are contained in it.
    properties:
      ip:
        description: The address of a machine that exists already.
        default: ''
      os_family:
        description: The kind of operating system, linux or windows.
        default: linux
      agent_config:
        description: How to sign in to the machine.
        type: cloudify.datatypes.AgentConfig
      install_agent:
        <<: *unused
        default: ''
      cloudify_agent:
        description: The older form of agent_config.
        default: {}
    interfaces:
      cloudify.interfaces.host:
        get_state: {}
      cloudify.interfaces.monitoring_agent:
        install: {}
        start: {}
        stop: {}
        uninstall: {}

  cloudify.nodes.Container:
    derived_from: cloudify.nodes.Compute
    description: A container that is a host of its own.

  cloudify.nodes.Volume:
    derived_from: cloudify.nodes.Root
    description: A disk.

  cloudify.nodes.Network:
    derived_from: cloudify.nodes.Root
    description: A network.

  cloudify.nodes.Subnet:
    derived_from: cloudify.nodes.Root
    description: A range of addresses in a network.

  cloudify.nodes.Port:
    derived_from: cloudify.nodes.Root
    description: A network interface.

  cloudify.nodes.Router:
    derived_from: cloudify.nodes.Root
    description: A router.

  cloudify.nodes.LoadBalancer:
    derived_from: cloudify.nodes.Root
    description: A load balancer, or a part of one.

  cloudify.nodes.VirtualIP:
    derived_from: cloudify.nodes.Root
    description: An address that can move between machines.

  cloudify.nodes.SecurityGroup:
    derived_from: cloudify.nodes.Root
    description: A set of firewall rules.

  cloudify.nodes.ObjectStorage:
    derived_from: cloudify.nodes.Root
    description: A store of objects, such as a bucket.

  cloudify.nodes.Tier:
    derived_from: cloudify.nodes.Root
    description: A layer of an application.

  cloudify.nodes.Database:
    derived_from: cloudify.nodes.Root
    description: A database inside a database server.

  cloudify.nodes.ApplicationModule:
    derived_from: cloudify.nodes.Root
    description: Code or content that a server runs.

  cloudify.nodes.Application:
    derived_from: cloudify.nodes.Root
    description: An application as a whole.

  cloudify.nodes.SoftwareComponent:
    derived_from: cloudify.nodes.Root
    description: Software that is installed on a host.

  cloudify.nodes.DBMS:
    derived_from: cloudify.nodes.SoftwareComponent
    description: A database server.

  cloudify.nodes.ApplicationServer:
    derived_from: cloudify.nodes.SoftwareComponent
    description: A server that runs application modules.

  cloudify.nodes.MessageBusServer:
    derived_from: cloudify.nodes.SoftwareComponent
    description: A message broker.

  cloudify.nodes.WebServer:
    derived_from: cloudify.nodes.SoftwareComponent
    description: A web server.
    properties:
      port:
        description: The port that it listens on.
        default: 80

  cloudify.nodes.Component:
    derived_from: cloudify.nodes.Root
    description: A child deployment, which is planned, installed and uninstalled with this one. The attribute capabilities holds its own.
    properties: *component_properties
    interfaces: *child_operations

  cloudify.nodes.ServiceComponent:
    derived_from: cloudify.nodes.Component
    description: Another name for Component.

  cloudify.nodes.DeploymentProxy:
    derived_from: cloudify.nodes.Root
    description: A child deployment or an existing one. The attribute deployment holds its outputs.
    properties: *component_properties
    interfaces: *child_operations

  cloudify.nodes.NodeInstanceProxy:
    derived_from: cloudify.nodes.DeploymentProxy
    description: A DeploymentProxy whose attribute NodeInstanceProxy holds the runtime properties of that deployment's instances.

  cloudify.nodes.SharedResource:
    derived_from: cloudify.nodes.Root
    description: A deployment that is only read. The attribute capabilities holds its own.
    properties:
      resource_config:
        description: A map with deployment, whose id names it.
        default: {}
      client: *client
    interfaces:
      cloudify.interfaces.lifecycle:
        create: cloudify_composition.install
        delete: cloudify_composition.uninstall
        refresh: cloudify_composition.refresh
        pull: cloudify_composition.refresh
      cloudify.interfaces.validation:
        check_status: cloudify_composition.check_status

  # Types may derive from the rest, but no node may have one: they need a Manager.
  cloudify.nodes.PasswordSecret:
    derived_from: cloudify.nodes.Root
    description: Not supported. A password that a Manager makes and stores.

  cloudify.nodes.CloudifyManager:
    derived_from: cloudify.nodes.SoftwareComponent
    description: Not supported. A Manager.

  cloudify.nodes.FileSystem:
    derived_from: cloudify.nodes.Root
    description: Not supported. A file system that a Manager's scripts make.

relationships:
  cloudify.relationships.depends_on:
    description: The source is installed after the target, and uninstalled before it.
    properties:
      connection_type:
        description: With all_to_all each source instance is linked to every target instance; with all_to_one, all to the same one.
        default: all_to_all
    source_interfaces: *relationship_operations
    target_interfaces: *relationship_operations

  cloudify.relationships.connected_to:
    derived_from: cloudify.relationships.depends_on
    description: The source uses the target.

  cloudify.relationships.contained_in:
    derived_from: cloudify.relationships.depends_on
    description: The source is inside the target. Each target instance gets its own source instances.

  cloudify.relationships.depends_on_lifecycle_operation:
    derived_from: cloudify.relationships.depends_on
    description: The source waits for one operation of the target, not for its whole install.
    properties:
      operation:
        description: The operation to wait for, one of precreate, create, configure, start and poststart.
        type: string

  cloudify.relationships.depends_on_shared_resource:
    derived_from: cloudify.relationships.depends_on
    description: Leads to a SharedResource, and may run a workflow in its deployment.
    target_interfaces: *shared_operations

  cloudify.relationships.connected_to_shared_resource:
    derived_from: cloudify.relationships.connected_to
    description: Leads to a SharedResource, and may run a workflow in its deployment.
    target_interfaces: *shared_operations

  cloudify.relationships.file_system_depends_on_volume:
    derived_from: cloudify.relationships.depends_on
    description: Leads from a FileSystem, which is not supported.

  cloudify.relationships.file_system_contained_in_compute:
    derived_from: cloudify.relationships.contained_in
    description: Leads from a FileSystem, which is not supported.

# Monitoring policies are accepted, and do nothing.
policy_types:
  cloudify.policies.types.host_failure: {}
  cloudify.policies.types.threshold: {}
  cloudify.policies.types.ewma_stabilized: {}

policy_triggers:
  cloudify.policies.triggers.execute_workflow: {}
