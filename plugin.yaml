# The types of the GCP plugin. This file is the one source of their schema and of their reference.
# Each type also answers to its older spelling; those stand at the end of each section.

plugins:
  gcp_plugin:
    executor: central_deployment_agent
    package_name: cloudify-gcp-plugin
    package_version: '1.9.8'
    properties_description: Defaults for every node's gcp_config.
    properties:
      auth:
        description: Credentials, in any form that gcp_config.auth takes.
        display_label: Credentials
      project:
        description: The project that holds the resources.
        display_label: Project
        type: string
      region:
        description: The default region.
        display_label: Region
        type: string
      zone:
        description: The default zone.
        display_label: Zone
        type: string

dsl_definitions:
  common: &common
    gcp_config:
      description: >-
        Where to work and as whom. Its keys are auth, project, zone, region, network, impersonate_service_account and
        endpoints. What is left out comes from the environment.
      default: {}
    client_config:
      description: Another name for gcp_config. If it is not empty, it is used instead.
      default: {}
    deletion_policy:
      description: >-
        What happens when the node goes: delete removes the resource, keep leaves it in place, and protect refuses any
        plan that would delete or replace it.
      type: string
      default: delete
    ignore_changes:
      description: >-
        Fields that an install sets at creation and then leaves alone, written as a plan shows them, such as labels.team
        or targetSize.
      default: []
  existing: &existing
    <<: *common
    use_external_resource:
      description: Use a resource that already exists. It is read, and never created or deleted.
      type: boolean
      default: false
    resource_id:
      description: The name or URL of the existing resource; a synonym of name when use_external_resource is true.
      type: string
      default: ''
  resource: &resource
    <<: *existing
    name:
      description: The resource's name, which is made fit for GCP. The default is the node instance's id.
      type: string
      default: ''
    additional_settings:
      description: >-
        Any fields of the API object, in camelCase or snake_case. They are merged over the generated ones, and win.
      default: {}
  machine: &machine
    <<: *resource
    image_id:
      description: >-
        The boot image: a URL, the name of an image in the project, or PROJECT/FAMILY such as debian-cloud/debian-12.
        Not needed with a boot Volume.
      type: string
      default: {}
    instance_type:
      description: The machine type.
      type: string
      default: n1-standard-1
    tags:
      description: A list of network tags.
      default: ''
    scopes:
      description: >-
        OAuth scopes of the service account, as URLs or their last part. The default is devstorage.read_write and
        logging.write, or cloud-platform with a service_account.
      default: []
    service_account:
      description: The email address of the account that the machine runs as. The default is the project's.
      type: string
      default: ''
    startup_script:
      description: >-
        What to run at each boot: plain text, {type: string, script: TEXT}, {type: file, script: PATH} or {key: KEY,
        value: TEXT}. The key is the metadata key, startup-script by default.
      default: ''
    user_data:
      description: Text for cloud-init, sent as the metadata item user-data.
      default: ''
    metadata:
      description: A map of further metadata items.
      default: {}
    labels:
      description: A map of labels.
      default: {}
    external_ip:
      description: Give the first interface an ephemeral public address. If false, one that is added by hand is drift.
      type: boolean
      default: false
    ipv6:
      description: >-
        Give the first interface an IPv6 address too, which is public if its SubNetwork has ipv6: external.
      type: boolean
      default: false
    can_ip_forward:
      description: Let the machine send and receive packets for other addresses.
      type: boolean
      default: false
    block_project_ssh_keys:
      description: Shut out the project's SSH keys.
      type: boolean
      default: false
    spot:
      description: Use spare capacity, which costs less and may be stopped at any time.
      type: boolean
      default: false
    boot_disk_size:
      description: The boot disk's size in GB; 0 takes the image's.
      type: integer
      default: 0
    boot_disk_type:
      description: The boot disk's type, such as pd-balanced.
      type: string
      default: ''
    cloudify_defaults:
      description: >-
        Add what Cloudify adds: the metadata item bucket and, on a VM, its name as a tag.
      type: boolean
      default: true
  scoped: &scoped
    <<: *resource
    region:
      description: The region. Setting it makes the resource regional, for a regional load balancer.
      type: string
      default: ''
  vm_inputs: &vm_inputs
    name: {default: {get_attribute: [SELF, name]}}
    zone: {default: {get_attribute: [SELF, zone]}}

node_types:
  cloudify.nodes.gcp.Instance:
    derived_from: cloudify.nodes.Compute
    description: >-
      A virtual machine. It is made in the configure operation, on the network or subnetwork that it is related to,
      with the Volumes that it is related to. Its name is one of its tags. The attributes ip and public_ip_address hold
      its addresses.
    properties:
      <<: *machine
      zone:
        description: The zone. The default is gcp_config's.
        type: string
        default: ''
      use_public_ip:
        description: Make the attribute ip the public address.
        type: boolean
        default: false
      resource_policies:
        description: The names or URLs of the ResourcePolicies that apply to it.
        default: []
    interfaces:
      cloudify.interfaces.lifecycle:
        configure:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            zone: {default: {get_property: [SELF, zone]}}
            instance_type: {default: {get_property: [SELF, instance_type]}}
            image_id: {default: {get_property: [SELF, image_id]}}
            tags: {default: {get_property: [SELF, tags]}}
            scopes: {default: {get_property: [SELF, scopes]}}
            startup_script: {default: {get_property: [SELF, startup_script]}}
            external_ip: {default: {get_property: [SELF, external_ip]}}
            can_ip_forward: {default: {get_property: [SELF, can_ip_forward]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        start:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.start
          inputs:
            name: {default: {get_attribute: [SELF, name]}}
        stop:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.stop
          inputs: *vm_inputs
        delete:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.delete
          inputs: *vm_inputs
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.instance.check_status
      cloudify.interfaces.operation:
        resize:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.resize
          inputs:
            <<: *vm_inputs
            machine_type: {type: string, default: e2-standard-2}

  cloudify.nodes.gcp.InstanceTemplate:
    derived_from: cloudify.nodes.Root
    description: >-
      The description of a VM, for a ManagedInstanceGroup. A change makes a new template, moves its users over and
      deletes the old one.
    properties:
      <<: *machine
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.compute.instance_template.create
        delete: gcp_plugin.cloudify_gcp.compute.instance_template.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.instance_template.check_status

  cloudify.nodes.gcp.ManagedInstanceGroup:
    derived_from: cloudify.nodes.Root
    description: >-
      VMs that GCP makes from a template, with optional autoscaling and autohealing. It can be the target of
      uses_as_backend.
    properties:
      <<: *resource
      instance_template:
        description: The URL or name of the template. The default is the InstanceTemplate that the node is related to.
        type: string
        default: ''
      size:
        description: The number of VMs. With autoscaling it is only the size at creation.
        type: integer
        default: 1
      zone:
        description: The zone of a zonal group. The default is gcp_config's.
        type: string
        default: ''
      region:
        description: The region. Setting it makes the group regional.
        type: string
        default: ''
      base_instance_name:
        description: How the VMs' names start. The default is the group's name.
        type: string
        default: ''
      named_ports:
        description: A list of {name, port}, for backend services to refer to.
        default: []
      autoscaling:
        description: >-
          A map of min_replicas, max_replicas, cpu_utilization (0 to 1), cooldown (seconds), description and name (by
          default the group's). Other keys are fields of the autoscaling policy.
        default: {}
      health_check:
        description: The URL of a health check. VMs that fail it are recreated.
        type: string
        default: ''
      initial_delay:
        description: Seconds that a new VM gets before health_check counts.
        type: integer
        default: 300
      wait_until_stable:
        description: After a create or an update, wait up to 15 minutes until the group has all its VMs running.
        type: boolean
        default: false
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.compute.managed_instance_group.create
        delete: gcp_plugin.cloudify_gcp.compute.managed_instance_group.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.managed_instance_group.check_status

  cloudify.nodes.gcp.InstanceGroup:
    derived_from: cloudify.nodes.Root
    description: >-
      An unmanaged group of VMs in gcp_config's zone, to serve as a backend. VMs join with
      instance_connected_to_instance_group.
    properties:
      <<: *resource
      named_ports:
        description: A list of {name, port}, for backend services to refer to.
        default: []
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.instance_group.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            named_ports: {default: {get_property: [SELF, named_ports]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.instance_group.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.instance_group.check_status

  cloudify.nodes.gcp.Volume:
    derived_from: cloudify.nodes.Volume
    description: >-
      A persistent disk in gcp_config's zone. A VM that is related to it gets it at creation;
      instance_connected_to_disk attaches it to a running VM. Its kind goes in additional_settings, as in
      {type: pd-ssd}.
    properties:
      <<: *resource
      image:
        description: The image to fill the disk from, written as for Instance.
        default: ''
      size:
        description: The size in GB. It can grow in place, and never shrink. The default grows to fit the image.
        type: integer
        default: 10
      boot:
        description: Whether a VM boots from it.
        type: boolean
        default: false
      resource_policies:
        description: The names or URLs of the ResourcePolicies that apply to it.
        default: []
      replica_zones:
        description: Two zones of one region. Setting them makes the disk regional.
        default: []
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.disk.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            image: {default: {get_property: [SELF, image]}}
            size: {default: {get_property: [SELF, size]}}
            boot: {default: {get_property: [SELF, boot]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.disk.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.disk.check_status
      cloudify.interfaces.operation:
        resize:
          implementation: gcp_plugin.cloudify_gcp.compute.disk.resize
          inputs:
            <<: *vm_inputs
            size_gb: {default: {get_attribute: [SELF, size]}}

  cloudify.nodes.gcp.Snapshot:
    derived_from: cloudify.nodes.Root
    description: >-
      Snapshots of a disk, taken and removed by the snapshot operations with the input snapshot_name. They outlast the
      deployment. With use_external_resource the node reads an existing snapshot.
    properties:
      <<: *resource
      disk_name:
        description: The disk, in gcp_config's zone.
        type: string
        required: false
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.compute.existing_snapshot.create
        delete: gcp_plugin.cloudify_gcp.compute.existing_snapshot.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.existing_snapshot.check_status
      cloudify.interfaces.snapshot:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.snapshot.create
          inputs:
            disk_name: {default: ''}
        delete: gcp_plugin.cloudify_gcp.compute.snapshot.delete

  cloudify.nodes.gcp.ResourcePolicy:
    derived_from: cloudify.nodes.Root
    description: >-
      A schedule for the Volumes or Instances that name it in resource_policies.
    properties:
      <<: *resource
      region:
        description: The region. The default is gcp_config's region, or that of its zone.
        type: string
        default: ''
      snapshot_schedule:
        description: >-
          When to take snapshots, as the API's snapshotSchedulePolicy. For example, {schedule: {daily_schedule:
          {days_in_cycle: 1, start_time: '04:00'}}, retention_policy: {max_retention_days: 14}}.
        default: {}
      instance_schedule:
        description: >-
          When to start and stop VMs, as the API's instanceSchedulePolicy. For example, {time_zone: UTC,
          vm_stop_schedule: {schedule: 0 19 * * *}}. Give such a VM ignore_changes: [status].
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.compute.resource_policy.create
        delete: gcp_plugin.cloudify_gcp.compute.resource_policy.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.resource_policy.check_status

  cloudify.nodes.gcp.Image:
    derived_from: cloudify.nodes.Root
    description: A disk image, uploaded from a file or already there.
    properties:
      <<: *existing
      image_name:
        description: The image's name. The default is the node instance's id.
        default: ''
      image_path:
        description: >-
          A gzipped tar of disk.raw, relative to the blueprint. It passes through a Cloud Storage bucket and is then
          removed from there.
        default: ''
      bucket:
        description: The bucket for the upload, which must exist. The default is the one named as the project.
        type: string
        default: ''
      family:
        description: The image's family. An existing image is the family's newest at the first install.
        default: ''
      additional_settings:
        description: Any fields of the API object. They are merged over the generated ones, and win.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.image.create
          inputs:
            image_name: {default: {get_property: [SELF, image_name]}}
            image_path: {default: {get_property: [SELF, image_path]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.image.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.image.check_status

  cloudify.nodes.gcp.KeyPair:
    derived_from: cloudify.nodes.Root
    description: >-
      An SSH key for the VMs that have instance_connected_to_keypair to it. A new one is RSA with 2048 bits. Files
      that are already there are never overwritten or deleted. The attributes gcp_public_key and gcp_private_key hold
      it.
    properties:
      <<: *existing
      user:
        description: The login on the VMs. An existing key's default is its comment.
        type: string
        default: ''
      private_key_path:
        description: Where to write the private key, or to read an existing one.
        type: string
        default: ''
      public_key_path:
        description: Where to read an existing public key. resource_id is a synonym.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.keypair.create
          inputs:
            user: {default: {get_property: [SELF, user]}}
            private_key_path: {default: {get_property: [SELF, private_key_path]}}
            public_key_path: {default: {get_property: [SELF, public_key_path]}}
        delete:
          implementation: gcp_plugin.cloudify_gcp.compute.keypair.delete
          inputs:
            user: {default: {get_property: [SELF, user]}}
            private_key_path: {default: {get_property: [SELF, private_key_path]}}

  cloudify.nodes.gcp.Network:
    derived_from: cloudify.nodes.Network
    description: A VPC network.
    properties:
      <<: *resource
      auto_subnets:
        description: Let GCP make a subnetwork in each region. It must be false for a network with SubNetworks.
        default: true
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.network.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            auto_subnets: {default: {get_property: [SELF, auto_subnets]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete:
          implementation: gcp_plugin.cloudify_gcp.compute.network.delete
          inputs:
            name: {default: {get_property: [SELF, name]}}
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.network.check_status

  cloudify.nodes.gcp.SubNetwork:
    derived_from: cloudify.nodes.Subnet
    description: A range of addresses in one region of the Network that it has contained_in_network to.
    properties:
      <<: *resource
      region:
        description: The region. The default is gcp_config's region, or that of its zone.
        type: string
        default: ''
      subnet:
        description: The range in CIDR form. It can widen in place.
        type: string
        default: ''
      ipv6:
        description: >-
          none, internal or external. The last two make it dual stack; internal needs enable_ula_internal_ipv6 in the
          network's settings.
        type: string
        default: none
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.subnetwork.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            region: {default: {get_property: [SELF, region]}}
            subnet: {default: {get_property: [SELF, subnet]}}
        delete: gcp_plugin.cloudify_gcp.compute.subnetwork.delete
      cloudify.interfaces.validation:
        create: gcp_plugin.cloudify_gcp.compute.subnetwork.creation_validation
        check_status: gcp_plugin.cloudify_gcp.compute.subnetwork.check_status

  cloudify.nodes.gcp.VPCNetworkPeering:
    derived_from: cloudify.nodes.Network
    description: One direction of a peering between two networks. Traffic flows once both directions exist.
    properties:
      <<: *resource
      network:
        description: The name or URL of the network that gets the peering.
        default: ''
      peerNetwork:
        description: The name or URL of the other network.
        default: ''
      autoCreateRoutes:
        description: Exchange the routes of the subnetworks. GCP requires it.
        default: true
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.network.add_peering
          inputs:
            name: {default: {get_property: [SELF, name]}}
            network: {default: {get_property: [SELF, network]}}
            peerNetwork: {default: {get_property: [SELF, peerNetwork]}}
            autoCreateRoutes: {default: {get_property: [SELF, autoCreateRoutes]}}
        delete:
          implementation: gcp_plugin.cloudify_gcp.compute.network.remove_peering
          inputs:
            name: {default: {get_property: [SELF, name]}}
            network: {default: {get_property: [SELF, network]}}
            peerNetwork: {default: {get_property: [SELF, peerNetwork]}}
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.peering.check_status

  cloudify.nodes.gcp.Route:
    derived_from: cloudify.nodes.Router
    description: A static route in the network that the node is related to.
    properties:
      <<: *resource
      dest_range:
        description: The destinations, in CIDR form.
      next_hop:
        description: >-
          An IP address, the name or URL of a VM, or the URL of a VPN tunnel, gateway or internal forwarding rule. The
          default is the Instance that the node is related to, or else the internet.
        default: ''
      tags:
        description: The tags of the VMs that use the route; empty means all.
        default: []
      priority:
        description: Of equally specific routes, the lowest number wins.
        default: 1000
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.route.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            dest_range: {default: {get_property: [SELF, dest_range]}}
            next_hop: {default: {get_property: [SELF, next_hop]}}
            tags: {default: {get_property: [SELF, tags]}}
            priority: {default: {get_property: [SELF, priority]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete:
          implementation: gcp_plugin.cloudify_gcp.compute.route.delete
          inputs:
            name: {default: {get_attribute: [SELF, name]}}
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.route.check_status

  cloudify.nodes.gcp.Router:
    derived_from: cloudify.nodes.Router
    description: A Cloud Router in the network that the node is related to, with optional Cloud NAT.
    properties:
      <<: *resource
      region:
        description: The region. The default is gcp_config's region, or that of its zone.
        type: string
        default: ''
      nat:
        description: >-
          true lets all VMs of the region reach the internet. A map, or a list of maps, gives fields of the NAT, such
          as name and nat_ips.
        default: false
      asn:
        description: The router's BGP number; 0 means no BGP.
        type: integer
        default: 0
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.compute.router.create
        delete: gcp_plugin.cloudify_gcp.compute.router.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.router.check_status

  cloudify.nodes.gcp.FirewallRule:
    derived_from: cloudify.nodes.Root
    description: A firewall rule in the network that the node is related to.
    properties:
      <<: *resource
      allowed:
        description: A map of protocols to lists of ports. No ports means all. Give this or denied.
        default: {}
      denied:
        description: Like allowed, for traffic to block.
        default: {}
      sources:
        description: Addresses, CIDR ranges and tags that traffic may come from. An ingress rule needs at least one.
        default: []
      destinations:
        description: Addresses and CIDR ranges that traffic goes to. An egress rule needs at least one.
        default: []
      direction:
        description: ingress or egress.
        type: string
        default: ingress
      target_tags:
        description: The tags of the VMs that the rule applies to; empty means all.
        default: []
      priority:
        description: Of rules that match, the lowest number wins.
        type: integer
        default: 1000
      disabled:
        description: Keep the rule without enforcing it.
        type: boolean
        default: false
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.firewall.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            allowed: {default: {get_property: [SELF, allowed]}}
            sources: {default: {get_property: [SELF, sources]}}
            target_tags: {default: {get_property: [SELF, target_tags]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.firewall.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.firewall.check_status

  cloudify.nodes.gcp.SecurityGroup:
    derived_from: cloudify.nodes.SecurityGroup
    description: >-
      A network tag, ctx-sg-NAME, and a firewall rule for it per entry of rules. VMs get the tag with
      instance_connected_to_security_group. An existing group is only its tag.
    properties:
      <<: *resource
      rules:
        description: A list of {allowed, sources}, written as for FirewallRule.
        default: []
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.security_group.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            rules: {default: {get_property: [SELF, rules]}}
        configure: gcp_plugin.cloudify_gcp.compute.security_group.configure
        delete: gcp_plugin.cloudify_gcp.compute.security_group.delete
      cloudify.interfaces.validation:
        create: gcp_plugin.cloudify_gcp.compute.security_group.creation_validation
        check_status: gcp_plugin.cloudify_gcp.compute.security_group.check_status

  cloudify.nodes.gcp.GlobalAddress:
    derived_from: cloudify.nodes.VirtualIP
    description: A reserved global IP address, for a GlobalForwardingRule. The attribute address holds it.
    properties:
      <<: *resource
      ip_version:
        description: >-
          ipv4 or ipv6. A regional IPv6 address also needs subnetwork, and ipv6_endpoint_type if it is public, in
          additional_settings.
        type: string
        default: ipv4
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.address.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.address.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.address.check_status

  cloudify.nodes.gcp.StaticIP:
    derived_from: cloudify.nodes.gcp.GlobalAddress
    description: Another name for GlobalAddress. A VM needs an Address instead.

  cloudify.nodes.gcp.Address:
    derived_from: cloudify.nodes.gcp.GlobalAddress
    description: A reserved IP address in a region, for a VM or a ForwardingRule. The attribute address holds it.
    properties:
      region:
        description: The region. The default is gcp_config's region, or that of its zone.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.address.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            region: {default: {get_property: [SELF, region]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.address.delete

  cloudify.nodes.gcp.ExternalIP:
    derived_from: cloudify.nodes.VirtualIP
    description: >-
      The public address that instance_connected_to_ip gives a VM: an ephemeral one, or with use_external_resource one
      that is already reserved.
    properties:
      <<: *existing
      ip_address:
        description: The reserved address. resource_id is a synonym.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.compute.external_ip.create
        delete: gcp_plugin.cloudify_gcp.compute.external_ip.delete

  cloudify.nodes.gcp.Access:
    derived_from: cloudify.nodes.Root
    description: A public address to take away from VMs, with instance_remove_access_config.
    properties:
      <<: *common
      name:
        description: The name of the access config, such as External NAT.
      interface:
        description: The interface that has it, such as nic0.
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.compute.access.create
        delete: gcp_plugin.cloudify_gcp.compute.access.delete

  cloudify.nodes.gcp.HealthCheck:
    derived_from: cloudify.nodes.Root
    description: A probe that tells a backend service or a managed group which VMs work.
    properties:
      <<: *scoped
      health_check_type:
        description: http, https, http2, grpc, tcp or ssl.
        type: string
        default: http
      legacy:
        description: Whether an http or https check is of the legacy kind. Most load balancers of today need false.
        type: boolean
        default: true
      port:
        description: The port to probe. For https and http2, 80 stands for 443.
        default: 80
      request_path:
        description: The path that an http, https or http2 check asks for. The default is /.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.health_check.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            health_check_type: {default: {get_property: [SELF, health_check_type]}}
            port: {default: {get_property: [SELF, port]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete:
          implementation: gcp_plugin.cloudify_gcp.compute.health_check.delete
          inputs:
            health_check_type: {default: {get_property: [SELF, health_check_type]}}
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.health_check.check_status

  cloudify.nodes.gcp.BackendService:
    derived_from: cloudify.nodes.Root
    description: The groups of VMs behind a global load balancer. They are added with uses_as_backend.
    properties:
      <<: *resource
      health_check:
        description: The URL of the health check.
        type: string
        default: ''
      protocol:
        description: How the load balancer talks to the backends.
        default: HTTP
      security_policy:
        description: The name or URL of the SecurityPolicy that filters its traffic.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.backend_service.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            health_check: {default: {get_property: [SELF, health_check]}}
            protocol: {default: {get_property: [SELF, protocol]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.backend_service.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.backend_service.check_status

  cloudify.nodes.gcp.RegionBackendService:
    derived_from: cloudify.nodes.Root
    description: The groups of VMs behind a regional load balancer. They are added with uses_as_region_backend.
    properties:
      <<: *resource
      region:
        description: The region. The default is gcp_config's region, or that of its zone.
        type: string
        default: ''
      health_check:
        description: The URL of the health check.
        type: string
        default: ''
      protocol:
        description: How the load balancer talks to the backends.
        default: HTTP
      security_policy:
        description: The name or URL of the SecurityPolicy that filters its traffic.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.region_backend_service.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            region: {default: {get_property: [SELF, region]}}
            health_check: {default: {get_property: [SELF, health_check]}}
            protocol: {default: {get_property: [SELF, protocol]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.region_backend_service.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.region_backend_service.check_status

  cloudify.nodes.gcp.NetworkEndpointGroup:
    derived_from: cloudify.nodes.Root
    description: >-
      Ports of VMs, outside addresses or a serverless service, as the target of uses_as_backend. A group of VMs is in
      the network that the node is related to. Endpoints that others attach are left alone.
    properties:
      <<: *resource
      endpoint_type:
        description: >-
          Such as GCE_VM_IP or INTERNET_FQDN_PORT. The default is GCE_VM_IP_PORT, or SERVERLESS for a service.
        type: string
        default: ''
      zone:
        description: The zone of a group of VMs. The default is gcp_config's.
        type: string
        default: ''
      region:
        description: The region of a serverless group. The default is gcp_config's region, or that of its zone.
        type: string
        default: ''
      default_port:
        description: The port of the endpoints that name none.
        type: integer
        default: 0
      cloud_run_service:
        description: The name of the Cloud Run service that a serverless group leads to.
        type: string
        default: ''
      endpoints:
        description: >-
          A list of {ip_address, fqdn, instance, port}. For a VM of the blueprint, prefer
          instance_connected_to_endpoint_group, which follows it when it is replaced.
        default: []
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.compute.network_endpoint_group.create
        delete: gcp_plugin.cloudify_gcp.compute.network_endpoint_group.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.network_endpoint_group.check_status

  cloudify.nodes.gcp.BackendBucket:
    derived_from: cloudify.nodes.Root
    description: >-
      A Cloud Storage bucket behind a global load balancer. A UrlMap names it as it would a service.
    properties:
      <<: *resource
      bucket:
        description: The name of the bucket, which must exist.
        type: string
        default: ''
      cdn:
        description: Cache its objects in Cloud CDN.
        type: boolean
        default: false
      security_policy:
        description: The name or URL of a SecurityPolicy whose type is CLOUD_ARMOR_EDGE.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.compute.backend_bucket.create
        delete: gcp_plugin.cloudify_gcp.compute.backend_bucket.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.backend_bucket.check_status

  cloudify.nodes.gcp.SecurityPolicy:
    derived_from: cloudify.nodes.Root
    description: >-
      A Cloud Armor policy, for the services that name it in security_policy. Rules that others add are left alone.
    properties:
      <<: *scoped
      rules:
        description: >-
          A list of {priority, action} with sources (up to 10 ranges) or expression. Other keys are fields of the API's
          rule. Actions include allow, deny(403) and throttle.
        default: []
      default_action:
        description: What happens to traffic that no rule matches.
        type: string
        default: allow
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.compute.security_policy.create
        delete: gcp_plugin.cloudify_gcp.compute.security_policy.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.security_policy.check_status

  cloudify.nodes.gcp.SslPolicy:
    derived_from: cloudify.nodes.Root
    description: >-
      The TLS versions and ciphers that a TargetProxy accepts.
    properties:
      <<: *scoped
      profile:
        description: COMPATIBLE, MODERN, RESTRICTED, FIPS_202205 or CUSTOM.
        type: string
        default: COMPATIBLE
      min_tls_version:
        description: TLS_1_0, TLS_1_1, TLS_1_2 or TLS_1_3.
        type: string
        default: TLS_1_0
      custom_features:
        description: The ciphers of the profile CUSTOM.
        default: []
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.compute.ssl_policy.create
        delete: gcp_plugin.cloudify_gcp.compute.ssl_policy.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.ssl_policy.check_status

  cloudify.nodes.gcp.UrlMap:
    derived_from: cloudify.nodes.Root
    description: Sends requests to backend services. Host and path rules go in additional_settings.
    properties:
      <<: *scoped
      default_service:
        description: The URL of the backend service or bucket for requests that no rule matches.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.url_map.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            default_service: {default: {get_property: [SELF, default_service]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.url_map.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.url_map.check_status

  cloudify.nodes.gcp.SslCertificate:
    derived_from: cloudify.nodes.Root
    description: >-
      A certificate for an https or ssl TargetProxy: your own, or one that Google manages. A change makes a new one,
      moves its users over and deletes the old one.
    properties:
      <<: *scoped
      certificate:
        description: "The PEM chain, as {type: text, data: PEM} or {type: file, data: PATH}."
        default: {}
      private_key:
        description: "The PEM key, written like certificate. An imported one has {type: uploaded}: only GCP has it."
        default: {}
      domains:
        description: >-
          The domains of a certificate that Google issues and renews. Give these or certificate and private_key.
        default: []
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.ssl_certificate.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            certificate: {default: {get_property: [SELF, certificate]}}
            private_key: {default: {get_property: [SELF, private_key]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.ssl_certificate.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.ssl_certificate.check_status

  cloudify.nodes.gcp.TargetProxy:
    derived_from: cloudify.nodes.Root
    description: Ends clients' connections for a load balancer.
    properties:
      <<: *scoped
      target_proxy_type:
        description: http, https, tcp or ssl.
        type: string
        default: http
      url_map:
        description: The URL of the URL map, for http and https.
        type: string
        default: ''
      service:
        description: The URL of the backend service, for tcp and ssl.
        default: ''
      ssl_certificate:
        description: The URL of the certificate, or a list of them, for https and ssl.
        type: string
        default: ''
      ssl_policy:
        description: The name or URL of the SslPolicy, for https and ssl.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.target_proxy.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            target_proxy_type: {default: {get_property: [SELF, target_proxy_type]}}
            url_map: {default: {get_property: [SELF, url_map]}}
            service: {default: {get_property: [SELF, service]}}
            ssl_certificate: {default: {get_property: [SELF, ssl_certificate]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.target_proxy.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.compute.target_proxy.check_status

  cloudify.nodes.gcp.GlobalForwardingRule:
    derived_from: cloudify.nodes.Root
    description: A global load balancer's address and port. The attribute IPAddress holds the address.
    properties:
      <<: *resource
      target_proxy:
        description: The URL of the target. The default is the target of forwarding_rule_connected_to_target_proxy.
        type: string
        default: ''
      port_range:
        description: The port, or FIRST-LAST.
        type: string
        default: '80'
      ip_address:
        description: A reserved address, or its URL. The default is an ephemeral one.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.global_forwarding_rule.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            target_proxy: {default: {get_property: [SELF, target_proxy]}}
            port_range: {default: {get_property: [SELF, port_range]}}
            ip_address: {default: {get_property: [SELF, ip_address]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.global_forwarding_rule.delete
      cloudify.interfaces.validation:
        create: gcp_plugin.cloudify_gcp.compute.global_forwarding_rule.creation_validation
        check_status: gcp_plugin.cloudify_gcp.compute.global_forwarding_rule.check_status

  cloudify.nodes.gcp.ForwardingRule:
    derived_from: cloudify.nodes.Root
    description: A regional load balancer's address and ports. The attribute IPAddress holds the address.
    properties:
      <<: *resource
      region:
        description: The region. The default is gcp_config's region, or that of its zone.
        type: string
        default: ''
      scheme:
        description: The load balancing scheme, such as EXTERNAL or INTERNAL.
        type: string
        default: EXTERNAL
      backend_service:
        description: The URL of the regional backend service. An internal rule needs it.
        default: ''
      target_proxy:
        description: The URL of the target. The default is the target of forwarding_rule_connected_to_target_proxy.
        type: string
        default: ''
      ports:
        description: A list of ports, for a rule with a backend service.
        default: []
      port_range:
        description: The port, or FIRST-LAST.
        type: string
        default: ''
      ip_address:
        description: A reserved address, or its URL. The default is an ephemeral one.
        type: string
        default: ''
      network:
        description: The name or URL of the network of an internal rule.
        default: ''
      subnet:
        description: The name or URL of the subnetwork of an internal rule.
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.forwarding_rule.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            region: {default: {get_property: [SELF, region]}}
            scheme: {default: {get_property: [SELF, scheme]}}
            ports: {default: {get_property: [SELF, ports]}}
            network: {default: {get_property: [SELF, network]}}
            subnet: {default: {get_property: [SELF, subnet]}}
            backend_service: {default: {get_property: [SELF, backend_service]}}
            target_proxy: {default: {get_property: [SELF, target_proxy]}}
            port_range: {default: {get_property: [SELF, port_range]}}
            ip_address: {default: {get_property: [SELF, ip_address]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.forwarding_rule.delete
      cloudify.interfaces.validation:
        create: gcp_plugin.cloudify_gcp.compute.forwarding_rule.creation_validation
        check_status: gcp_plugin.cloudify_gcp.compute.forwarding_rule.check_status

  cloudify.nodes.gcp.DNSZone:
    derived_from: cloudify.nodes.Root
    description: A Cloud DNS zone. The attribute nameServers lists what to give the registrar.
    properties:
      <<: *resource
      name:
        description: The zone's name, which is made fit for GCP. The default is the node's name.
        type: string
        default: ''
      dns_name:
        description: The domain. The default is name.
        type: string
        default: ''
      visibility:
        description: public or private.
        type: string
        default: public
      networks:
        description: >-
          The names or URLs of the networks that see a private zone. The default is the Networks that the node is
          related to.
        default: []
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.dns.dns.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            dns_name: {default: {get_property: [SELF, dns_name]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.dns.dns.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.dns.dns.check_status

  cloudify.nodes.gcp.DNSRecord:
    derived_from: cloudify.nodes.Root
    description: A record set in the DNSZone that it has dns_record_contained_in_zone to.
    properties:
      <<: *resource
      name:
        description: >-
          The name within the zone, or a full name that ends in a dot; @ is the zone itself. The default is the node's
          name.
        type: string
        default: ''
      type:
        description: The record type.
        type: string
        default: A
      resources:
        description: >-
          The values. Addresses from dns_record_connected_to_instance and dns_record_connected_to_ip follow them.
        default: []
      ttl:
        description: How many seconds resolvers may keep it.
        type: integer
        default: 86400
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.dns.record.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            type: {default: {get_property: [SELF, type]}}
            resources: {default: {get_property: [SELF, resources]}}
            ttl: {default: {get_property: [SELF, ttl]}}
        delete: gcp_plugin.cloudify_gcp.dns.record.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.dns.record.check_status

  cloudify.nodes.gcp.DNSAAAARecord:
    derived_from: cloudify.nodes.gcp.DNSRecord
    description: IPv6 addresses.
    properties:
      type:
        description: The record type.
        type: string
        default: AAAA

  cloudify.nodes.gcp.DNSCAARecord:
    derived_from: cloudify.nodes.gcp.DNSRecord
    description: The authorities that may issue certificates, such as 0 issue "pki.goog".
    properties:
      type:
        description: The record type.
        type: string
        default: CAA

  cloudify.nodes.gcp.DNSCNAMERecord:
    derived_from: cloudify.nodes.gcp.DNSRecord
    description: An alias for another name.
    properties:
      type:
        description: The record type.
        type: string
        default: CNAME

  cloudify.nodes.gcp.DNSMXRecord:
    derived_from: cloudify.nodes.gcp.DNSRecord
    description: Mail servers, such as 10 mail.example.com.
    properties:
      type:
        description: The record type.
        type: string
        default: MX

  cloudify.nodes.gcp.DNSNSRecord:
    derived_from: cloudify.nodes.gcp.DNSRecord
    description: The name servers of a subdomain.
    properties:
      type:
        description: The record type.
        type: string
        default: NS

  cloudify.nodes.gcp.DNSSRVRecord:
    derived_from: cloudify.nodes.gcp.DNSRecord
    description: Servers of a service, as PRIORITY WEIGHT PORT HOST.
    properties:
      type:
        description: The record type.
        type: string
        default: SRV

  cloudify.nodes.gcp.DNSTXTRecord:
    derived_from: cloudify.nodes.gcp.DNSRecord
    description: Texts, which are quoted and split as DNS requires.
    properties:
      type:
        description: The record type.
        type: string
        default: TXT

  cloudify.nodes.gcp.Resource:
    derived_from: cloudify.nodes.Root
    description: >-
      An object of any API, as its discovery document describes it. `provision types --kinds` lists the kinds, and
      `provision types KIND` shows the fields of one.
    properties:
      <<: *resource
      kind:
        description: >-
          API/VERSION/COLLECTION, such as redis/v1/projects.locations.instances, or redis/instances where that is unambiguous.
        type: string
        default: ''
      name:
        description: The resource's id, or its whole name. The default is the node instance's id. Some kinds are named by GCP.
        type: string
        default: ''
      parent:
        description: >-
          What it lies in, such as projects/p/locations/global. The default is the node that it is contained_in, or else
          gcp_config's project and region.
        type: string
        default: ''
      location:
        description: A region, a zone or a word such as global, in place of gcp_config's region.
        type: string
        default: ''
      body:
        description: The fields of the API object, in camelCase or snake_case. One that this release lacks is an error.
        default: {}
      parameters:
        description: Further parameters, such as force. Each goes with those of the create, update and delete that take it.
        default: {}
      sensitive:
        description: Fields whose texts are hidden and sealed as secrets are, whether you or GCP set them.
        default: []
      update_mask:
        description: The fields that every update names, in place of those that changed.
        default: []
      replace_on_change:
        description: >-
          Fields, or name or parent, whose change replaces the resource. Any other replacement is refused without --replace.
        default: []
      accept_orphan_risk:
        description: Allow a kind that GCP names and that has no room for a mark, of which a crash can leave an orphan.
        type: boolean
        default: false
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.resource.create
        delete: gcp_plugin.cloudify_gcp.resource.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.resource.check_status

  cloudify.gcp.nodes.Access: {derived_from: cloudify.nodes.gcp.Access}
  cloudify.gcp.nodes.Address: {derived_from: cloudify.nodes.gcp.Address}
  cloudify.gcp.nodes.BackendBucket: {derived_from: cloudify.nodes.gcp.BackendBucket}
  cloudify.gcp.nodes.BackendService: {derived_from: cloudify.nodes.gcp.BackendService}
  cloudify.gcp.nodes.DNSAAAARecord: {derived_from: cloudify.nodes.gcp.DNSAAAARecord}
  cloudify.gcp.nodes.DNSCAARecord: {derived_from: cloudify.nodes.gcp.DNSCAARecord}
  cloudify.gcp.nodes.DNSCNAMERecord: {derived_from: cloudify.nodes.gcp.DNSCNAMERecord}
  cloudify.gcp.nodes.DNSMXRecord: {derived_from: cloudify.nodes.gcp.DNSMXRecord}
  cloudify.gcp.nodes.DNSNSRecord: {derived_from: cloudify.nodes.gcp.DNSNSRecord}
  cloudify.gcp.nodes.DNSRecord: {derived_from: cloudify.nodes.gcp.DNSRecord}
  cloudify.gcp.nodes.DNSSRVRecord: {derived_from: cloudify.nodes.gcp.DNSSRVRecord}
  cloudify.gcp.nodes.DNSTXTRecord: {derived_from: cloudify.nodes.gcp.DNSTXTRecord}
  cloudify.gcp.nodes.DNSZone: {derived_from: cloudify.nodes.gcp.DNSZone}
  cloudify.gcp.nodes.ExternalIP: {derived_from: cloudify.nodes.gcp.ExternalIP}
  cloudify.gcp.nodes.FirewallRule: {derived_from: cloudify.nodes.gcp.FirewallRule}
  cloudify.gcp.nodes.ForwardingRule: {derived_from: cloudify.nodes.gcp.ForwardingRule}
  cloudify.gcp.nodes.GlobalAddress: {derived_from: cloudify.nodes.gcp.GlobalAddress}
  cloudify.gcp.nodes.GlobalForwardingRule: {derived_from: cloudify.nodes.gcp.GlobalForwardingRule}
  cloudify.gcp.nodes.HealthCheck: {derived_from: cloudify.nodes.gcp.HealthCheck}
  cloudify.gcp.nodes.Image: {derived_from: cloudify.nodes.gcp.Image}
  cloudify.gcp.nodes.Instance: {derived_from: cloudify.nodes.gcp.Instance}
  cloudify.gcp.nodes.InstanceGroup: {derived_from: cloudify.nodes.gcp.InstanceGroup}
  cloudify.gcp.nodes.InstanceTemplate: {derived_from: cloudify.nodes.gcp.InstanceTemplate}
  cloudify.gcp.nodes.KeyPair: {derived_from: cloudify.nodes.gcp.KeyPair}
  cloudify.gcp.nodes.ManagedInstanceGroup: {derived_from: cloudify.nodes.gcp.ManagedInstanceGroup}
  cloudify.gcp.nodes.Network: {derived_from: cloudify.nodes.gcp.Network}
  cloudify.gcp.nodes.NetworkEndpointGroup: {derived_from: cloudify.nodes.gcp.NetworkEndpointGroup}
  cloudify.gcp.nodes.RegionBackendService: {derived_from: cloudify.nodes.gcp.RegionBackendService}
  cloudify.gcp.nodes.Resource: {derived_from: cloudify.nodes.gcp.Resource}
  cloudify.gcp.nodes.ResourcePolicy: {derived_from: cloudify.nodes.gcp.ResourcePolicy}
  cloudify.gcp.nodes.Route: {derived_from: cloudify.nodes.gcp.Route}
  cloudify.gcp.nodes.Router: {derived_from: cloudify.nodes.gcp.Router}
  cloudify.gcp.nodes.SecurityGroup: {derived_from: cloudify.nodes.gcp.SecurityGroup}
  cloudify.gcp.nodes.SecurityPolicy: {derived_from: cloudify.nodes.gcp.SecurityPolicy}
  cloudify.gcp.nodes.Snapshot: {derived_from: cloudify.nodes.gcp.Snapshot}
  cloudify.gcp.nodes.SslCertificate: {derived_from: cloudify.nodes.gcp.SslCertificate}
  cloudify.gcp.nodes.SslPolicy: {derived_from: cloudify.nodes.gcp.SslPolicy}
  cloudify.gcp.nodes.StaticIP: {derived_from: cloudify.nodes.gcp.StaticIP}
  cloudify.gcp.nodes.SubNetwork: {derived_from: cloudify.nodes.gcp.SubNetwork}
  cloudify.gcp.nodes.TargetProxy: {derived_from: cloudify.nodes.gcp.TargetProxy}
  cloudify.gcp.nodes.UrlMap: {derived_from: cloudify.nodes.gcp.UrlMap}
  cloudify.gcp.nodes.VPCNetworkPeering: {derived_from: cloudify.nodes.gcp.VPCNetworkPeering}
  cloudify.gcp.nodes.Volume: {derived_from: cloudify.nodes.gcp.Volume}

relationships:
  cloudify.relationships.gcp.instance_connected_to_security_group:
    derived_from: cloudify.relationships.connected_to
    description: "From an Instance to a SecurityGroup: gives the VM the group's tag."
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.add_instance_tag
          inputs:
            instance_name: {default: {get_attribute: [SOURCE, name]}}
            zone: {default: {get_attribute: [SOURCE, zone]}}
            tag: {default: [{get_attribute: [TARGET, name]}]}
        unlink:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.remove_instance_tag
          inputs:
            instance_name: {default: {get_attribute: [SOURCE, name]}}
            zone: {default: {get_attribute: [SOURCE, zone]}}
            tag: {default: [{get_attribute: [TARGET, name]}]}

  cloudify.relationships.gcp.instance_connected_to_ip:
    derived_from: cloudify.relationships.connected_to
    description: "From an Instance to an Address or ExternalIP: makes it the VM's public address."
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.add_external_ip
          inputs:
            instance_name: {default: {get_attribute: [SOURCE, name]}}
            zone: {default: {get_attribute: [SOURCE, zone]}}
        unlink:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.remove_external_ip
          inputs:
            instance_name: {default: {get_attribute: [SOURCE, name]}}
            zone: {default: {get_attribute: [SOURCE, zone]}}

  cloudify.relationships.gcp.instance_connected_to_keypair:
    derived_from: cloudify.relationships.connected_to
    description: "From an Instance to a KeyPair: lets the key's user log in."
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        preconfigure:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.add_ssh_key
          inputs:
            instance_name: {default: {get_attribute: [SOURCE, name]}}

  cloudify.relationships.gcp.instance_connected_to_disk:
    derived_from: cloudify.relationships.connected_to
    description: "From a Volume to an Instance, in that direction: attaches the disk."
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.attach_disk
          inputs:
            instance_name: {default: {get_attribute: [TARGET, name]}}
            zone: {default: {get_attribute: [TARGET, zone]}}
            disk: {default: {get_attribute: [SOURCE, gcp_disk]}}
        unlink:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.detach_disk
          inputs:
            instance_name: {default: {get_attribute: [TARGET, name]}}
            zone: {default: {get_attribute: [TARGET, zone]}}
            disk_name: {default: {get_attribute: [SOURCE, name]}}

  cloudify.relationships.gcp.instance_connected_to_instance_group:
    derived_from: cloudify.relationships.connected_to
    description: "From an Instance to an InstanceGroup: makes the VM a member."
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.cloudify_gcp.compute.instance_group.add_to_instance_group
          inputs:
            instance_group_name: {default: {get_attribute: [TARGET, name]}}
            instance_url: {default: {get_attribute: [SOURCE, selfLink]}}
        unlink:
          implementation: gcp_plugin.cloudify_gcp.compute.instance_group.remove_from_instance_group
          inputs:
            instance_group_name: {default: {get_attribute: [TARGET, name]}}
            instance_url: {default: {get_attribute: [SOURCE, selfLink]}}

  cloudify.relationships.gcp.instance_connected_to_endpoint_group:
    derived_from: cloudify.relationships.connected_to
    description: "From an Instance to a NetworkEndpointGroup: makes the VM an endpoint."
    properties:
      port:
        description: The port. The default is the group's default_port.
        type: integer
        default: 0
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: gcp_plugin.cloudify_gcp.compute.network_endpoint_group.attach_instance
        unlink: gcp_plugin.cloudify_gcp.compute.network_endpoint_group.detach_instance

  cloudify.relationships.gcp.uses_as_backend:
    derived_from: cloudify.relationships.connected_to
    description: "From a BackendService to a group of VMs or endpoints: sends it traffic."
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.cloudify_gcp.compute.backend_service.add_backend
          inputs:
            backend_service_name: {default: {get_attribute: [SOURCE, name]}}
            group_self_url: {default: {get_attribute: [TARGET, selfLink]}}
        unlink:
          implementation: gcp_plugin.cloudify_gcp.compute.backend_service.remove_backend
          inputs:
            backend_service_name: {default: {get_attribute: [SOURCE, name]}}
            group_self_url: {default: {get_attribute: [TARGET, selfLink]}}

  cloudify.relationships.gcp.uses_as_region_backend:
    derived_from: cloudify.relationships.connected_to
    description: "From a RegionBackendService to a group of VMs or endpoints: sends it traffic."
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.cloudify_gcp.compute.region_backend_service.add_backend
          inputs:
            backend_service_name: {default: {get_attribute: [SOURCE, name]}}
            group_self_url: {default: {get_attribute: [TARGET, selfLink]}}
        unlink:
          implementation: gcp_plugin.cloudify_gcp.compute.region_backend_service.remove_backend
          inputs:
            backend_service_name: {default: {get_attribute: [SOURCE, name]}}
            group_self_url: {default: {get_attribute: [TARGET, selfLink]}}

  cloudify.relationships.gcp.instance_remove_access_config:
    derived_from: cloudify.relationships.depends_on
    description: "From an Access to an Instance: takes the VM's public address away."
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.instance_remove_access_config
          inputs:
            instance_name: {default: {get_attribute: [TARGET, name]}}
            zone: {default: {get_attribute: [TARGET, zone]}}
            rule_name: {default: {get_property: [SOURCE, name]}}
            interface: {default: {get_property: [SOURCE, interface]}}

  cloudify.relationships.gcp.contained_in_compute:
    derived_from: cloudify.relationships.contained_in
    description: "From any node to the Instance that it runs on: gives the node the VM's attribute ssh_keys."
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        preconfigure: gcp_plugin.cloudify_gcp.compute.instance.contained_in

  cloudify.relationships.gcp.contained_in_network:
    derived_from: cloudify.relationships.contained_in
    description: From a SubNetwork to its Network, or from another node to its Network or SubNetwork.

  cloudify.relationships.gcp.instance_contained_in_network:
    derived_from: cloudify.relationships.contained_in
    description: From an Instance to its SubNetwork, or to a Network with auto_subnets.
    source_interfaces:
      cloudify.interfaces.validation:
        create: gcp_plugin.cloudify_gcp.compute.instance.validate_contained_in_network

  cloudify.relationships.gcp.dns_record_contained_in_zone:
    derived_from: cloudify.relationships.contained_in
    description: From a DNSRecord to its DNSZone.
    source_interfaces:
      cloudify.interfaces.validation:
        create: gcp_plugin.cloudify_gcp.dns.record.validate_contained_in

  cloudify.relationships.gcp.dns_record_connected_to_instance:
    derived_from: cloudify.relationships.connected_to
    description: "From a DNSRecord to an Instance: adds the VM's public address, or in a private zone its internal one."

  cloudify.relationships.gcp.dns_record_connected_to_ip:
    derived_from: cloudify.relationships.connected_to
    description: "From a DNSRecord to an Address or GlobalAddress: adds that address."

  cloudify.relationships.gcp.forwarding_rule_connected_to_target_proxy:
    derived_from: cloudify.relationships.connected_to
    description: From a forwarding rule to its TargetProxy.

  cloudify.relationships.gcp.vpn_network_peering_connected_to_network:
    derived_from: cloudify.relationships.connected_to
    description: From a VPCNetworkPeering to a Network that must exist first.

  cloudify.gcp.relationships.contained_in_compute:
    derived_from: cloudify.relationships.gcp.contained_in_compute
  cloudify.gcp.relationships.contained_in_network:
    derived_from: cloudify.relationships.gcp.contained_in_network
  cloudify.gcp.relationships.dns_record_connected_to_instance:
    derived_from: cloudify.relationships.gcp.dns_record_connected_to_instance
  cloudify.gcp.relationships.dns_record_connected_to_ip:
    derived_from: cloudify.relationships.gcp.dns_record_connected_to_ip
  cloudify.gcp.relationships.dns_record_contained_in_zone:
    derived_from: cloudify.relationships.gcp.dns_record_contained_in_zone
  cloudify.gcp.relationships.forwarding_rule_connected_to_target_proxy:
    derived_from: cloudify.relationships.gcp.forwarding_rule_connected_to_target_proxy
  cloudify.gcp.relationships.instance_connected_to_disk:
    derived_from: cloudify.relationships.gcp.instance_connected_to_disk
  cloudify.gcp.relationships.instance_connected_to_endpoint_group:
    derived_from: cloudify.relationships.gcp.instance_connected_to_endpoint_group
  cloudify.gcp.relationships.instance_connected_to_instance_group:
    derived_from: cloudify.relationships.gcp.instance_connected_to_instance_group
  cloudify.gcp.relationships.instance_connected_to_ip:
    derived_from: cloudify.relationships.gcp.instance_connected_to_ip
  cloudify.gcp.relationships.instance_connected_to_keypair:
    derived_from: cloudify.relationships.gcp.instance_connected_to_keypair
  cloudify.gcp.relationships.instance_connected_to_security_group:
    derived_from: cloudify.relationships.gcp.instance_connected_to_security_group
  cloudify.gcp.relationships.instance_contained_in_network:
    derived_from: cloudify.relationships.gcp.instance_contained_in_network
  cloudify.gcp.relationships.instance_remove_access_config:
    derived_from: cloudify.relationships.gcp.instance_remove_access_config
  cloudify.gcp.relationships.uses_as_backend:
    derived_from: cloudify.relationships.gcp.uses_as_backend
  cloudify.gcp.relationships.uses_as_region_backend:
    derived_from: cloudify.relationships.gcp.uses_as_region_backend
  cloudify.gcp.relationships.vpn_network_peering_connected_to_network:
    derived_from: cloudify.relationships.gcp.vpn_network_peering_connected_to_network
