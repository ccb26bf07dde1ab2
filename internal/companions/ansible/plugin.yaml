plugins:
  ansible:
    executor: central_deployment_agent
    package_name: cloudify-ansible-plugin
    package_version: '3.2.8'

dsl_definitions:
  playbook_properties: &playbook_properties
    playbook_path:
      description: The playbook, relative to the blueprint or to playbook_source_path.
      type: string
      default: ''
    site_yaml_path:
      description: The older name of playbook_path.
      type: string
      default: ''
    playbook_source_path:
      description: A folder, a zip or tar file, or the URL of one, that holds the playbook.
      type: string
      default: ''
    additional_playbook_files:
      description: Further files of the blueprint whose change runs the playbook again.
      type: list
      default: []
    sources:
      description: The inventory as a map, a file or text. Without it one is made from Compute nodes.
      default: ''
    run_data:
      description: Extra variables. They win over options_config.extra_vars.
      default: {}
    options_config:
      description: Flags of ansible-playbook, such as skip_tags or forks.
      default: {}
    ansible_env_vars:
      description: Environment variables for Ansible.
      default: {}
    debug_level:
      description: How many times ansible-playbook gets -v.
      type: integer
      default: 2
    additional_args:
      description: More arguments, split into words as a shell would, with nothing expanded.
      type: string
      default: ''
    start_at_task:
      description: The name of the first task to run.
      type: string
      default: ''
    ssh_common_args:
      description: Arguments for ssh, scp and sftp, such as a ProxyCommand.
      type: string
      default: ''
    ssh_extra_args:
      description: Arguments for ssh alone.
      type: string
      default: ''
    scp_extra_args:
      description: Arguments for scp alone.
      type: string
      default: ''
    sftp_extra_args:
      description: Arguments for sftp alone.
      type: string
      default: ''
    timeout:
      description: Seconds that one connection attempt may take.
      type: string
      default: '10'
    tags:
      description: Run the playbook once for each of these tags, in order.
      type: list
      default: []
    auto_tags:
      description: Run the playbook once for each tag that it holds.
      type: boolean
      default: false
    number_of_attempts:
      description: How often the playbook may run when a host drops out midway. A failed task is never repeated.
      type: integer
      default: 3
    sensitive_keys:
      description: Values under these keys, at any depth, are treated as secrets.
      type: list
      default: [ansible_password]
    store_facts:
      description: Keep the host's facts in the runtime property facts.
      type: boolean
      default: true
    log_stdout:
      description: Show Ansible's output.
      type: boolean
      default: true
    remerge_sources:
      description: In a relationship, add the target to the runtime property sources first.
      type: boolean
      default: false
    extra_packages:
      description: Python packages to install into a virtual environment of the instance.
      type: list
      default: []
    galaxy_collections:
      description: Collections to install, by name, archive or folder.
      type: list
      default: []
    roles:
      description: Roles to install, by name or archive.
      type: list
      default: []
    ansible_external_venv:
      description: A virtual environment that already holds Ansible, such as an Ansible node's playbook_venv.
      type: string
      default: ''
    ansible_playbook_executable_path:
      description: The ansible-playbook program to run.
      type: string
      default: ''
    module_path:
      description: A folder of further modules.
      type: string
      default: ''
    save_playbook:
      description: Has no effect.
      type: boolean
      default: false
    ansible_become:
      description: Has no effect; set ansible_become in the inventory.
      type: boolean
      default: false
    ansbile_external_venv:
      description: A misspelling of ansible_external_venv that is found in the wild.
      type: string
      default: ''

  playbook_inputs: &playbook_inputs
    playbook_path: {default: {get_property: [SELF, playbook_path]}}
    site_yaml_path: {default: {get_property: [SELF, site_yaml_path]}}
    playbook_source_path: {default: {get_property: [SELF, playbook_source_path]}}
    additional_playbook_files: {default: {get_property: [SELF, additional_playbook_files]}}
    sources: {default: {get_property: [SELF, sources]}}
    run_data: {default: {get_property: [SELF, run_data]}}
    options_config: {default: {get_property: [SELF, options_config]}}
    ansible_env_vars: {default: {get_property: [SELF, ansible_env_vars]}}
    debug_level: {default: {get_property: [SELF, debug_level]}}
    additional_args: {default: {get_property: [SELF, additional_args]}}
    start_at_task: {default: {get_property: [SELF, start_at_task]}}
    ssh_common_args: {default: {get_property: [SELF, ssh_common_args]}}
    ssh_extra_args: {default: {get_property: [SELF, ssh_extra_args]}}
    scp_extra_args: {default: {get_property: [SELF, scp_extra_args]}}
    sftp_extra_args: {default: {get_property: [SELF, sftp_extra_args]}}
    timeout: {default: {get_property: [SELF, timeout]}}
    tags: {default: {get_property: [SELF, tags]}}
    auto_tags: {default: {get_property: [SELF, auto_tags]}}
    number_of_attempts: {default: {get_property: [SELF, number_of_attempts]}}
    sensitive_keys: {default: {get_property: [SELF, sensitive_keys]}}
    store_facts: {default: {get_property: [SELF, store_facts]}}
    log_stdout: {default: {get_property: [SELF, log_stdout]}}
    remerge_sources: {default: {get_property: [SELF, remerge_sources]}}
    extra_packages: {default: {get_property: [SELF, extra_packages]}}
    galaxy_collections: {default: {get_property: [SELF, galaxy_collections]}}
    roles: {default: {get_property: [SELF, roles]}}
    ansible_external_venv: {default: {get_property: [SELF, ansible_external_venv]}}
    ansible_playbook_executable_path: {default: {get_property: [SELF, ansible_playbook_executable_path]}}
    module_path: {default: {get_property: [SELF, module_path]}}

  host_inputs: &host_inputs
    group_name:
      description: The host's group, in place of the target's type name.
      type: string
      default: ''
    hostname:
      description: The host's name, in place of the target's instance id.
      type: string
      default: ''

node_types:
  cloudify.nodes.ansible.Executor:
    derived_from: cloudify.nodes.Root
    description: Runs a playbook when it starts, and again when the playbook or its values change.
    properties: *playbook_properties
    interfaces:
      cloudify.interfaces.lifecycle:
        precreate: ansible.cloudify_ansible.tasks.precreate
        start:
          implementation: ansible.cloudify_ansible.tasks.run
          inputs: *playbook_inputs
        delete: ansible.cloudify_ansible.tasks.cleanup
      ansible:
        reload:
          implementation: ansible.cloudify_ansible.tasks.run
          inputs: *playbook_inputs

  cloudify.nodes.ansible.Playbook:
    derived_from: cloudify.nodes.Root
    description: Holds a playbook and its values, which each run_on_host relationship runs on its target.
    properties:
      <<: *playbook_properties
      kerberos_config:
        description: A krb5.conf, as text or as a file of the blueprint.
        type: string
        required: false
    interfaces:
      cloudify.interfaces.lifecycle:
        precreate: ansible.cloudify_ansible.tasks.precreate
        configure: ansible.cloudify_ansible.tasks.configure
        start:
          implementation: ansible.cloudify_ansible.tasks.set_playbook_config
          inputs: *playbook_inputs
        poststart: ansible.cloudify_ansible.tasks.store_facts
        delete: ansible.cloudify_ansible.tasks.cleanup
      ansible:
        reload:
          implementation: ansible.cloudify_ansible.tasks.run
          inputs: *playbook_inputs

  cloudify.nodes.ansible.Ansible:
    derived_from: cloudify.nodes.SoftwareComponent
    description: A virtual environment with Ansible, which other nodes share through the runtime property playbook_venv.
    properties:
      installation_source:
        description: What pip installs as Ansible. Left empty, the environment borrows the Ansible on PATH, or else gets the newest.
        type: string
        default: ''
      use_existing_resource:
        description: Has no effect.
        type: boolean
        default: false
      extra_packages:
        description: Python packages to install.
        type: list
        default: []
      galaxy_collections:
        description: Collections to install, by name, archive or folder.
        type: list
        default: []
      roles:
        description: Roles to install, by name or archive.
        type: list
        default: []
      ansible_external_venv:
        description: An existing virtual environment to share, in place of a new one.
        type: string
        default: ''
      ansible_playbook_executable_path:
        description: The ansible-playbook program to borrow, in place of the one on PATH.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: ansible.cloudify_ansible.tasks.install
          inputs:
            installation_source: {default: {get_property: [SELF, installation_source]}}
            extra_packages: {default: {get_property: [SELF, extra_packages]}}
            galaxy_collections: {default: {get_property: [SELF, galaxy_collections]}}
            roles: {default: {get_property: [SELF, roles]}}
        delete: ansible.cloudify_ansible.tasks.uninstall
      ansible:
        update_venv: ansible.cloudify_ansible.tasks.update_venv

relationships:
  cloudify.relationships.ansible.connected_to_host:
    derived_from: cloudify.relationships.connected_to
    description: Adds the target to the inventory in the source's runtime property sources.
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        preconfigure:
          implementation: ansible.cloudify_ansible.tasks.ansible_requires_host
          inputs:
            <<: *host_inputs
            host_config:
              description: The host's variables, in place of those made from the target.
              default: {}
        unlink:
          implementation: ansible.cloudify_ansible.tasks.ansible_remove_host
          inputs: *host_inputs

  cloudify.relationships.ansible.run_on_host:
    derived_from: cloudify.relationships.connected_to
    description: Runs the source's playbook on the target. An input given to establish replaces the source's value of that name.
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: ansible.cloudify_ansible.tasks.run
        unlink: ansible.cloudify_ansible.tasks.cleanup

  cloudify.ansible.relationships.connected_to_host:
    derived_from: cloudify.relationships.ansible.connected_to_host
    description: The older name of cloudify.relationships.ansible.connected_to_host.

  cloudify.ansible.relationships.run_on_host:
    derived_from: cloudify.relationships.ansible.run_on_host
    description: The older name of cloudify.relationships.ansible.run_on_host.

workflows:
  reload_ansible_playbook:
    mapping: ansible.cloudify_ansible.workflows.reload_playbook
    operation: ansible.reload
    node_types: [cloudify.nodes.ansible.Executor, cloudify.nodes.ansible.Playbook]
    parameters:
      <<: *playbook_properties
      node_ids: &node_ids
        description: Only these nodes; empty means all.
        type: list
        default: []
      node_instance_ids: &node_instance_ids
        description: Only these instances; empty means all.
        type: list
        default: []

  update_playbook_venv:
    mapping: ansible.cloudify_ansible.workflows.update_playbook_venv
    operation: ansible.update_venv
    node_types: [cloudify.nodes.ansible.Ansible]
    parameters:
      extra_packages:
        description: Python packages to add.
        type: list
        default: []
      galaxy_collections:
        description: Collections to add.
        type: list
        default: []
      roles:
        description: Roles to add.
        type: list
        default: []
      node_ids: *node_ids
      node_instance_ids: *node_instance_ids
