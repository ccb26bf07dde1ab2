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
  placed: &placed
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
  calling: &calling
    <<: *placed
    use_external_resource:
      description: Do nothing, as if it had been done already.
      type: boolean
      default: false
    resource_id:
      description: Accepted as in Cloudify, and not used.
      type: string
      default: ''
  common: &common
    <<: *placed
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
        description: The image to fill the disk from, written as for Instance. Removing it leaves the disk as it is.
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

  cloudify.nodes.gcp.ProjectService:
    derived_from: cloudify.nodes.Root
    description: >-
      APIs that are enabled in the project, before the blueprint's other GCP nodes. They stay enabled when the node
      goes.
    install_before: ['cloudify.nodes.gcp.*', '!cloudify.nodes.gcp.project', '!cloudify.nodes.gcp.ProjectService']
    properties:
      <<: *placed
      services:
        description: A list of APIs, such as run.googleapis.com, or just run.
        default: []
      additional_settings:
        description: Enabling an API has no settings, so this must stay empty.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.serviceusage.services.create
        delete: gcp_plugin.cloudify_gcp.serviceusage.services.delete

  cloudify.nodes.gcp.project:
    derived_from: cloudify.nodes.Root
    description: >-
      A project, which comes before the blueprint's other GCP nodes. One that exists already is used, and never deleted.
      It is never replaced. A new one has no billing account.
    install_before: ['cloudify.nodes.gcp.*', '!cloudify.nodes.gcp.project']
    properties:
      <<: *resource
      name:
        description: The name to display. The default is the id.
        type: string
        default: ''
      project_id:
        description: The id. The default is made from name.
        type: string
        default: ''
      id:
        description: The older name of project_id.
        type: string
        default: ''
      parent:
        description: >-
          Where it lies, as {type: folder, id: '123'} or with the type organization.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.admin.projects.create
        delete: gcp_plugin.cloudify_gcp.admin.projects.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.admin.projects.check_status

  cloudify.nodes.gcp.Project:
    derived_from: cloudify.nodes.gcp.project
    description: Another spelling of project.

  cloudify.nodes.gcp.ServiceAccount:
    derived_from: cloudify.nodes.Root
    description: >-
      An identity for VMs, nodes and services. The attribute email holds its address, and member that as a policy writes
      it.
    properties:
      <<: *resource
      name:
        description: >-
          The part of the address before the @: 6 to 30 characters. The default is the node instance's id.
        type: string
        default: ''
      display_name:
        description: The name that the console shows.
        type: string
        default: ''
      description:
        description: What it is for.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.iam.service_account.create
        delete: gcp_plugin.cloudify_gcp.iam.service_account.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.iam.service_account.check_status

  cloudify.nodes.gcp.IAMMember:
    derived_from: cloudify.nodes.Root
    description: >-
      Grants of one role on anything that has a policy. They are merged into that, and only those that were missing are
      removed again. They come before the blueprint's Cloud Run services and GKE nodes.
    install_before: [cloudify.nodes.gcp.CloudRunService, cloudify.nodes.gcp.KubernetesCluster, cloudify.nodes.gcp.KubernetesNodePool]
    install_after:
      members: [cloudify.nodes.gcp.ServiceAccount]
      role: [cloudify.nodes.gcp.IAM.Role]
      resource: [cloudify.nodes.gcp.Bucket, cloudify.nodes.gcp.Secret, cloudify.nodes.gcp.Topic, cloudify.nodes.gcp.Subscription, cloudify.nodes.gcp.ServiceAccount, cloudify.nodes.gcp.KMSKey]
    properties:
      <<: *placed
      role:
        description: The role, such as roles/storage.objectViewer.
        type: string
        default: ''
      members:
        description: >-
          A list such as [user:ann@example.com], beside the accounts that the node is related to with grants_to.
        default: []
      resource:
        description: >-
          What the role is granted on, beside the targets of grants_on: a project's id, gs://BUCKET, a selfLink or a
          whole resource name. The default is the project.
        type: string
        default: ''
      condition:
        description: A map with title, expression and description, which limits the grants.
        default: {}
      additional_settings:
        description: Fields of the binding. They are merged over the generated ones, and win.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.iam.member.create
        delete: gcp_plugin.cloudify_gcp.iam.member.delete

  cloudify.nodes.gcp.IAM.Role:
    derived_from: cloudify.nodes.Root
    description: >-
      A custom role of the project. One that an earlier install deleted is undeleted. The attribute name is what a grant
      calls it.
    properties:
      <<: *resource
      name:
        description: >-
          The role's id: letters, digits, _ and dots. The default is the node instance's id.
        type: string
        default: ''
      title:
        description: The name that the console shows. The default is the id.
        type: string
        default: ''
      description:
        description: What it is for.
        type: string
        default: ''
      permissions:
        description: A list of permissions, such as storage.objects.get.
        default: []
      stage:
        description: One of ALPHA, the default, BETA, GA, DEPRECATED, DISABLED and EAP.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.iam.role.create
        delete: gcp_plugin.cloudify_gcp.iam.role.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.iam.role.check_status

  cloudify.nodes.gcp.PolicyBinding:
    derived_from: cloudify.nodes.Root
    description: Bindings that are merged into a project's policy. Only the grants that were missing are removed again.
    install_before: [cloudify.nodes.gcp.CloudRunService, cloudify.nodes.gcp.KubernetesCluster, cloudify.nodes.gcp.KubernetesNodePool]
    install_after: {policy: [cloudify.nodes.gcp.ServiceAccount, cloudify.nodes.gcp.IAM.Role]}
    properties:
      <<: *calling
      resource:
        description: The project's id. The default is gcp_config's.
        type: string
        default: ''
      policy:
        description: A map whose key bindings lists maps with role, members and any condition.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.iam.policy_binding.create
        delete: gcp_plugin.cloudify_gcp.iam.policy_binding.delete

  cloudify.nodes.gcp.Bucket:
    derived_from: cloudify.nodes.Root
    description: A Cloud Storage bucket. The attribute url holds gs://NAME.
    properties:
      <<: *resource
      name:
        description: >-
          The name, as typed, which no other bucket in GCP may have. The default is the project's id and the node
          instance's.
        type: string
        default: ''
      location:
        description: A region, or a multi-region such as EU. The default is gcp_config's region, or else US.
        type: string
        default: ''
      storage_class:
        description: The class of new objects, such as NEARLINE. The default is STANDARD.
        type: string
        default: ''
      versioning:
        description: Keep the older versions of objects.
        type: boolean
        default: false
      uniform_access:
        description: Control access by IAM alone, with no ACLs.
        type: boolean
        default: true
      labels:
        description: A map of labels.
        default: {}
      force_destroy:
        description: >-
          Delete all of its objects when the bucket goes. Otherwise a bucket that is not empty stays, and the run fails.
          One that holds a deployment's state is never emptied.
        type: boolean
        default: false
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.storage.bucket.create
        delete: gcp_plugin.cloudify_gcp.storage.bucket.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.storage.bucket.check_status

  cloudify.nodes.gcp.BucketObject:
    derived_from: cloudify.nodes.Root
    description: An object in the Bucket that it is related to. It is uploaded again when its content changes.
    install_after: {bucket: [cloudify.nodes.gcp.Bucket]}
    properties:
      <<: *resource
      name:
        description: The name, as typed. The default is the file's, or else the node's.
        type: string
        default: ''
      bucket:
        description: The bucket's name, in place of a relationship.
        type: string
        default: ''
      content:
        description: The content, as text.
        type: string
        default: ''
      source:
        description: The path of a file of at most 100 MiB that holds the content.
        type: string
        default: ''
      content_type:
        description: The media type. The default goes by the name's extension, for the common ones.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.storage.object.create
        delete: gcp_plugin.cloudify_gcp.storage.object.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.storage.object.check_status

  cloudify.nodes.gcp.SQLInstance:
    derived_from: cloudify.nodes.Root
    description: >-
      A Cloud SQL server. Related to a PrivateServiceAccess or a network, it gets a private address there. It is
      replaced only with --replace. The attributes ip, connectionName and password say how to reach it.
    properties:
      <<: *resource
      database_version:
        description: The engine and version, such as POSTGRES_17 or MYSQL_8_4. A higher one upgrades it.
        type: string
        default: ''
      tier:
        description: The machine type.
        type: string
        default: db-f1-micro
      region:
        description: The region. The default is gcp_config's.
        type: string
        default: ''
      disk_size:
        description: The disk's least size in GB; 0 takes GCP's default. It grows by itself.
        type: integer
        default: 0
      password:
        description: The password of the engine's administrator. The default is generated, and sealed in the state.
        type: string
        default: ''
      public_ip:
        description: Give it a public address. The default is true only if it has no private one.
        required: false
        type: boolean
      labels:
        description: A map of labels.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.sql.instance.create
        delete: gcp_plugin.cloudify_gcp.sql.instance.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.sql.instance.check_status

  cloudify.nodes.gcp.SQLDatabase:
    derived_from: cloudify.nodes.Root
    description: A database in the SQLInstance that it is related to. It is replaced only with --replace.
    install_after: {instance: [cloudify.nodes.gcp.SQLInstance]}
    properties:
      <<: *resource
      name:
        description: The name, as typed. The default is the node's.
        type: string
        default: ''
      instance:
        description: The instance's name, in place of a relationship.
        type: string
        default: ''
      charset:
        description: The character set. The default is the engine's.
        type: string
        default: ''
      collation:
        description: The collation. The default is the engine's.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.sql.database.create
        delete: gcp_plugin.cloudify_gcp.sql.database.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.sql.database.check_status

  cloudify.nodes.gcp.SQLUser:
    derived_from: cloudify.nodes.Root
    description: >-
      A user of the SQLInstance that it is related to. Databases are deleted before users, who may own things in them.
    install_before: [cloudify.nodes.gcp.SQLDatabase]
    install_after: {instance: [cloudify.nodes.gcp.SQLInstance]}
    properties:
      <<: *resource
      name:
        description: The name, as typed. The default is the node's.
        type: string
        default: ''
      instance:
        description: The instance's name, in place of a relationship.
        type: string
        default: ''
      host:
        description: For MySQL, where the user may connect from. The default is anywhere.
        type: string
        default: ''
      password:
        description: The password, which is also an attribute. The default is generated, and sealed in the state.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.sql.user.create
        delete: gcp_plugin.cloudify_gcp.sql.user.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.sql.user.check_status

  cloudify.nodes.gcp.PrivateServiceAccess:
    derived_from: cloudify.nodes.Root
    description: >-
      A range of a network in which Google's services get private addresses. It is added to the network's one
      connection, which others may share, before any SQLInstance is made.
    install_before: [cloudify.nodes.gcp.SQLInstance]
    properties:
      <<: *resource
      network:
        description: The network's name or URL. The default is the related one, or else gcp_config's.
        type: string
        default: ''
      range:
        description: The range, such as 10.8.0.0/16, or only its size, to let GCP choose where.
        type: string
        default: /16
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.sql.private_access.create
        delete: gcp_plugin.cloudify_gcp.sql.private_access.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.sql.private_access.check_status

  cloudify.nodes.gcp.Secret:
    derived_from: cloudify.nodes.Root
    description: >-
      A secret of Secret Manager. A new value adds a version, and leaves the older ones. The attribute version holds the
      newest one's number.
    properties:
      <<: *resource
      name:
        description: The name, as typed. The default is the node instance's id.
        type: string
        default: ''
      value:
        description: >-
          The value, of at most 64 KiB, which is hidden and sealed. Without one, its versions are left to others.
        type: string
        default: ''
      labels:
        description: A map of labels.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.secretmanager.secret.create
        delete: gcp_plugin.cloudify_gcp.secretmanager.secret.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.secretmanager.secret.check_status

  cloudify.nodes.gcp.CloudRunService:
    derived_from: cloudify.nodes.Root
    description: >-
      A Cloud Run service. An install waits until it is ready, and deploys again one that is not. Related to a
      SubNetwork, it reaches private addresses through that. The attribute uri holds its URL.
    install_after:
      secrets: [cloudify.nodes.gcp.Secret]
      service_account: [cloudify.nodes.gcp.ServiceAccount]
    properties:
      <<: *resource
      name:
        description: The name, as typed. The default is the node instance's id.
        type: string
        default: ''
      region:
        description: The region. The default is gcp_config's.
        type: string
        default: ''
      image:
        description: The container image.
        type: string
        default: ''
      env:
        description: A map of environment variables.
        default: {}
      secrets:
        description: >-
          A map of further variables to secrets, each written NAME or NAME:VERSION. For a Secret that it is related to
          with uses_secret, NAME may be the node's.
        default: {}
      service_account:
        description: The address of the account that it runs as, in place of a runs_as relationship.
        type: string
        default: ''
      public:
        description: Let anyone call it, by granting roles/run.invoker to allUsers.
        type: boolean
        default: false
      ingress:
        description: >-
          Where calls may come from: all, internal, or load_balancer, which includes internal.
        type: string
        default: all
      port:
        description: The port that the container listens on; 0 takes GCP's default, 8080.
        type: integer
        default: 0
      cpu:
        description: The CPUs of an instance, such as 2.
        type: string
        default: ''
      memory:
        description: The memory of an instance, such as 1Gi.
        type: string
        default: ''
      min_instances:
        description: How many instances stay running when it is idle.
        type: integer
        default: 0
      max_instances:
        description: The most instances; 0 takes GCP's default.
        type: integer
        default: 0
      labels:
        description: A map of labels.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.run.service.create
        delete: gcp_plugin.cloudify_gcp.run.service.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.run.service.check_status

  cloudify.nodes.gcp.KMSKey:
    derived_from: cloudify.nodes.Root
    description: >-
      A Cloud KMS key, in a ring that is made if it is missing and never deleted. A later install of the same deployment
      takes the key back. The attribute resource_name is what other resources call it.
    properties:
      <<: *resource
      deletion_policy:
        description: >-
          What happens when the node goes: keep leaves the key usable, delete schedules the destruction of its versions
          and of all that they encrypted, and protect refuses.
        type: string
        default: keep
      name:
        description: The name, as typed. The default is the node's.
        type: string
        default: ''
      key_ring:
        description: The ring's name, or its whole resource name. The default is the deployment's.
        type: string
        default: ''
      location:
        description: A region, a multi-region or global. The default is gcp_config's region.
        type: string
        default: ''
      purpose:
        description: What it is for, such as ASYMMETRIC_SIGN. The default is ENCRYPT_DECRYPT.
        type: string
        default: ''
      rotation_days:
        description: The days after which it gets a new version; 0 is never.
        type: integer
        default: 0
      labels:
        description: A map of labels.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.kms.key.create
        delete: gcp_plugin.cloudify_gcp.kms.key.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.kms.key.check_status

  cloudify.nodes.gcp.KubernetesCluster:
    derived_from: cloudify.nodes.Root
    description: >-
      A GKE cluster, on the network or subnetwork that it is related to. It has one node, unless additional_settings
      says otherwise. It is replaced only with --replace.
    properties:
      <<: *resource
      location:
        description: The cluster's zone or region. The default is gcp_config's zone.
        type: string
        default: ''
      service_account:
        description: The address of the account that it runs as, in place of a runs_as relationship.
        type: string
        default: ''
      labels:
        description: A map of labels.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.container_engine.cluster.create
        start: gcp_plugin.cloudify_gcp.container_engine.cluster.start
        stop: gcp_plugin.cloudify_gcp.container_engine.cluster.stop
        delete: gcp_plugin.cloudify_gcp.container_engine.cluster.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.container_engine.cluster.check_status

  cloudify.nodes.gcp.KubernetesNodePool:
    derived_from: cloudify.nodes.Root
    description: >-
      A pool of nodes in the KubernetesCluster that it is related to. additional_settings describes it; a new
      initialNodeCount resizes it.
    install_after: {cluster_id: [cloudify.nodes.gcp.KubernetesCluster]}
    properties:
      <<: *resource
      cluster_id:
        description: The cluster's name, in place of a relationship.
        type: string
        default: ''
      location:
        description: The cluster's zone or region. The default is gcp_config's zone.
        type: string
        default: ''
      service_account:
        description: The address of the account that it runs as, in place of a runs_as relationship.
        type: string
        default: ''
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.container_engine.node_pool.create
        start: gcp_plugin.cloudify_gcp.container_engine.node_pool.start
        stop: gcp_plugin.cloudify_gcp.container_engine.node_pool.stop
        delete: gcp_plugin.cloudify_gcp.container_engine.node_pool.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.container_engine.node_pool.check_status

  cloudify.nodes.gcp.KubernetesClusterMonitoring:
    derived_from: cloudify.nodes.Root
    description: A cluster's monitoring service. If the node changed it, it becomes none when the node goes.
    install_after: {cluster_id: [cloudify.nodes.gcp.KubernetesCluster]}
    properties:
      <<: *calling
      cluster_id:
        description: The cluster's name, in place of a relationship.
        type: string
        default: ''
      location:
        description: The cluster's zone or region. The default is gcp_config's zone.
        type: string
        default: ''
      monitoring_service:
        description: none, or monitoring.googleapis.com/kubernetes, with or without its last part.
        type: string
        default: none
      additional_settings:
        description: Accepted as in Cloudify, and not used.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.container_engine.monitoring.set_monitoring_service
        delete: gcp_plugin.cloudify_gcp.container_engine.monitoring.unset_monitoring_service

  cloudify.nodes.gcp.KubernetesClusterlegacyAbac:
    derived_from: cloudify.nodes.Root
    description: A cluster's legacy authorisation. If the node turned it on, it is turned off when the node goes.
    install_after: {cluster_id: [cloudify.nodes.gcp.KubernetesCluster]}
    properties:
      <<: *calling
      cluster_id:
        description: The cluster's name, in place of a relationship.
        type: string
        default: ''
      location:
        description: The cluster's zone or region. The default is gcp_config's zone.
        type: string
        default: ''
      enabled:
        description: Turn it on.
        type: boolean
        default: false
      additional_settings:
        description: Accepted as in Cloudify, and not used.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.container_engine.legacy_abac.enable_legacy_abac
        delete: gcp_plugin.cloudify_gcp.container_engine.legacy_abac.disable_legacy_abac

  cloudify.nodes.gcp.KubernetesClusterNetworkPolicy:
    derived_from: cloudify.nodes.Root
    description: A cluster's enforcement of network policies, with its addon. Turning it on or off recreates the nodes.
    install_after: {cluster_id: [cloudify.nodes.gcp.KubernetesCluster]}
    properties:
      <<: *calling
      cluster_id:
        description: The cluster's name, in place of a relationship.
        type: string
        default: ''
      location:
        description: The cluster's zone or region. The default is gcp_config's zone.
        type: string
        default: ''
      network_policy_config:
        description: A map with enabled and provider, which is CALICO.
        default: {}
      additional_settings:
        description: Accepted as in Cloudify, and not used.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.container_engine.network_policy.enable_network_policy_addon
        start: gcp_plugin.cloudify_gcp.container_engine.network_policy.create_network_policy_config
        stop: gcp_plugin.cloudify_gcp.container_engine.network_policy.delete_network_policy_config
        delete: gcp_plugin.cloudify_gcp.container_engine.network_policy.disable_network_policy_addon

  cloudify.nodes.gcp.Gcp:
    derived_from: cloudify.nodes.Root
    description: A search of the project for GKE clusters. The attribute resources holds them by zone, kind and name.
    properties:
      <<: *placed
      zones:
        description: The zones or regions to search. The default is all zones.
        default: []
      resource_config:
        description: A map whose key resource_types lists the kinds. The only one is projects.zones.clusters.
        default: {resource_types: [projects.zones.clusters]}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.workflows.resources.initialize
        delete: gcp_plugin.cloudify_gcp.workflows.resources.deinitialize

  cloudify.nodes.gcp.Topic:
    derived_from: cloudify.nodes.Root
    description: A Pub/Sub topic. The attribute topic_path holds its whole name.
    properties:
      <<: *resource
      name:
        description: The name, as typed. The default is the node's.
        type: string
        default: ''
      labels:
        description: A map of labels.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.pubsub.topic.create
        delete: gcp_plugin.cloudify_gcp.pubsub.topic.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.pubsub.topic.check_status

  cloudify.nodes.gcp.Subscription:
    derived_from: cloudify.nodes.Root
    description: >-
      A subscription to the Topic that it is related to. It is replaced with its topic, and then loses its backlog.
    install_after: {topic: [cloudify.nodes.gcp.Topic]}
    properties:
      <<: *resource
      name:
        description: The name, as typed. The default is the node's.
        type: string
        default: ''
      topic:
        description: The topic's short or whole name, in place of a relationship.
        type: string
        default: ''
      push_config:
        description: A map with push_endpoint and attributes. If it is empty, messages are pulled.
        default: {}
      ack_deadline_seconds:
        description: How long a receiver has, from 10 to 600 seconds; 0 means 10.
        type: integer
        default: 0
      labels:
        description: A map of labels.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.pubsub.subscription.create
        delete: gcp_plugin.cloudify_gcp.pubsub.subscription.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.pubsub.subscription.check_status

  cloudify.nodes.gcp.TopicPolicy:
    derived_from: cloudify.nodes.Root
    description: >-
      A topic's whole policy. The plan shows who loses access, and nothing is undone when the node goes. IAMMember adds
      to a policy instead.
    install_after:
      topic: [cloudify.nodes.gcp.Topic]
      policy: [cloudify.nodes.gcp.ServiceAccount, cloudify.nodes.gcp.IAM.Role]
    properties:
      <<: *calling
      topic:
        description: The topic's short or whole name, in place of a relationship.
        type: string
        default: ''
      policy:
        description: A map whose key bindings lists maps with role, members and any condition.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.pubsub.topic_policy.set_policy
        delete: gcp_plugin.cloudify_gcp.pubsub.topic_policy.delete

  cloudify.nodes.gcp.SubscriptionPolicy:
    derived_from: cloudify.nodes.Root
    description: A subscription's whole policy, as TopicPolicy is a topic's.
    install_after:
      subscription: [cloudify.nodes.gcp.Subscription]
      policy: [cloudify.nodes.gcp.ServiceAccount, cloudify.nodes.gcp.IAM.Role]
    properties:
      <<: *calling
      subscription:
        description: The subscription's short or whole name, in place of a relationship.
        type: string
        default: ''
      policy:
        description: A map whose key bindings lists maps with role, members and any condition.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.pubsub.subscription_policy.set_policy
        delete: gcp_plugin.cloudify_gcp.pubsub.subscription_policy.delete

  cloudify.nodes.gcp.TopicMessage:
    derived_from: cloudify.nodes.Root
    description: >-
      Messages that are published once, and again when they change. A crash can publish them twice. The attribute
      messageIds holds their ids.
    install_after: {topic: [cloudify.nodes.gcp.Topic]}
    properties:
      <<: *calling
      topic:
        description: The topic's short or whole name, in place of a relationship.
        type: string
        default: ''
      messages:
        description: A list of maps with data, as plain text, and attributes.
        default: []
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.pubsub.message.publish
        delete: gcp_plugin.cloudify_gcp.pubsub.message.delete

  cloudify.nodes.gcp.PullRequest:
    derived_from: cloudify.nodes.Root
    description: A wait of up to 30 minutes for messages of a subscription. The attribute ack_ids holds their ids.
    install_after: {subscription: [cloudify.nodes.gcp.Subscription]}
    properties:
      <<: *calling
      subscription:
        description: The subscription's short or whole name, in place of a relationship.
        type: string
        default: ''
      return_immediately:
        description: Have each pull end at once if there is nothing.
        type: boolean
        default: false
      max_messages:
        description: How many to wait for.
        type: integer
        default: 1
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.pubsub.pull_request.pull
        delete: gcp_plugin.cloudify_gcp.pubsub.pull_request.delete

  cloudify.nodes.gcp.Acknowledge:
    derived_from: cloudify.nodes.Root
    description: An acknowledgement of pulled messages.
    install_after: {subscription: [cloudify.nodes.gcp.Subscription]}
    properties:
      <<: *calling
      subscription:
        description: The subscription's short or whole name, in place of a relationship.
        type: string
        default: ''
      ack_ids:
        description: The ids, from a PullRequest's attribute.
        default: []
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.pubsub.acknowledge.create
        delete: gcp_plugin.cloudify_gcp.pubsub.acknowledge.delete

  cloudify.nodes.gcp.LoggingSink:
    derived_from: cloudify.nodes.Root
    description: A sink that sends logs elsewhere. The attribute writerIdentity needs a grant on the destination.
    properties:
      <<: *resource
      name:
        description: The name, in place of the one in the body.
        type: string
        default: ''
      parent:
        description: >-
          Where it lies, such as projects/ID, folders/ID, organizations/ID or billingAccounts/ID. The default is
          gcp_config's project.
        type: string
        default: ''
      log_sink:
        description: The sink, with name, destination and filter.
        default: {}
      sink_type:
        description: >-
          The kind of its parent: Project, Folder, Organization or BillingAccount.
        type: string
        default: ''
      unique_writer_identity:
        description: Give it an identity of its own to write with. This cannot be undone.
        type: boolean
        default: false
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.logging.sink.create
        update: gcp_plugin.cloudify_gcp.logging.sink.update
        delete: gcp_plugin.cloudify_gcp.logging.sink.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.logging.sink.check_status

  cloudify.nodes.gcp.LoggingExclusion:
    derived_from: cloudify.nodes.Root
    description: A filter for logs that are not stored.
    properties:
      <<: *resource
      name:
        description: The name, in place of the one in the body.
        type: string
        default: ''
      parent:
        description: >-
          Where it lies, such as projects/ID, folders/ID, organizations/ID or billingAccounts/ID. The default is
          gcp_config's project.
        type: string
        default: ''
      log_exclusion:
        description: The exclusion, with name and filter.
        default: {}
      exclusion_type:
        description: >-
          The kind of its parent: Project, Folder, Organization or BillingAccount.
        type: string
        default: ''
      update_mask:
        description: >-
          Accepted as in Cloudify, and not used: the mask is worked out.
        type: boolean
        default: false
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.logging.exclusion.create
        update: gcp_plugin.cloudify_gcp.logging.exclusion.update
        delete: gcp_plugin.cloudify_gcp.logging.exclusion.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.logging.exclusion.check_status

  cloudify.nodes.gcp.Logging.Projects.metrics:
    derived_from: cloudify.nodes.Root
    description: A metric that counts log entries.
    properties:
      <<: *resource
      name:
        description: The name, in place of the one in the body.
        type: string
        default: ''
      parent:
        description: The project, as projects/ID. The default is gcp_config's.
        type: string
        default: ''
      log_metric:
        description: The metric, with name and filter.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.logging.project_metrics.create
        update: gcp_plugin.cloudify_gcp.logging.project_metrics.update
        delete: gcp_plugin.cloudify_gcp.logging.project_metrics.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.logging.project_metrics.check_status

  cloudify.nodes.gcp.Logging.Projects.sinks:
    derived_from: cloudify.nodes.gcp.LoggingSink
    description: A LoggingSink of a project.
    properties:
      sink_type:
        description: The kind of its parent.
        type: string
        default: Project

  cloudify.nodes.gcp.Logging.Projects.exclusions:
    derived_from: cloudify.nodes.gcp.LoggingExclusion
    description: A LoggingExclusion of a project.
    properties:
      exclusion_type:
        description: The kind of its parent.
        type: string
        default: Project

  cloudify.nodes.gcp.Logging.Folders.sinks:
    derived_from: cloudify.nodes.gcp.LoggingSink
    description: A LoggingSink of a folder.
    properties:
      sink_type:
        description: The kind of its parent.
        type: string
        default: Folder

  cloudify.nodes.gcp.Logging.Folders.exclusions:
    derived_from: cloudify.nodes.gcp.LoggingExclusion
    description: A LoggingExclusion of a folder.
    properties:
      exclusion_type:
        description: The kind of its parent.
        type: string
        default: Folder

  cloudify.nodes.gcp.Logging.Organizations.sinks:
    derived_from: cloudify.nodes.gcp.LoggingSink
    description: A LoggingSink of an organization.
    properties:
      sink_type:
        description: The kind of its parent.
        type: string
        default: Organization

  cloudify.nodes.gcp.Logging.Organizations.exclusions:
    derived_from: cloudify.nodes.gcp.LoggingExclusion
    description: A LoggingExclusion of an organization.
    properties:
      exclusion_type:
        description: The kind of its parent.
        type: string
        default: Organization

  cloudify.nodes.gcp.Logging.BillingAccounts.sinks:
    derived_from: cloudify.nodes.gcp.LoggingSink
    description: A LoggingSink of a billing account.
    properties:
      sink_type:
        description: The kind of its parent.
        type: string
        default: BillingAccount

  cloudify.nodes.gcp.Logging.BillingAccounts.exclusions:
    derived_from: cloudify.nodes.gcp.LoggingExclusion
    description: A LoggingExclusion of a billing account.
    properties:
      exclusion_type:
        description: The kind of its parent.
        type: string
        default: BillingAccount

  cloudify.nodes.gcp.Logging.Organizatios.exclusions:
    derived_from: cloudify.nodes.gcp.Logging.Organizations.exclusions
    description: Cloudify's misspelling of Logging.Organizations.exclusions.

  cloudify.nodes.gcp.StackDriverGroup:
    derived_from: cloudify.nodes.Root
    description: A group of monitored resources, which GCP names.
    properties:
      <<: *resource
      name:
        description: The id that GCP gave an existing one, for use_external_resource.
        type: string
        default: ''
      project_id:
        description: The project. The default is gcp_config's.
        type: string
        default: ''
      display_name:
        description: The name that the console shows. The default is the node's.
        type: string
        default: ''
      parent_name:
        description: The whole name of the group that it lies in.
        type: string
        default: ''
      filter_name:
        description: The filter that picks its members.
        type: string
        default: ''
      is_cluster:
        description: Treat the members as a cluster.
        type: boolean
        default: false
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.monitoring.stackdriver_group.create
        update: gcp_plugin.cloudify_gcp.monitoring.stackdriver_group.update
        delete: gcp_plugin.cloudify_gcp.monitoring.stackdriver_group.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.monitoring.stackdriver_group.check_status

  cloudify.nodes.gcp.StackDriverTimeSeries:
    derived_from: cloudify.nodes.Root
    description: Points that are written once, and again when they change. They cannot be removed.
    properties:
      <<: *calling
      project_id:
        description: The project. The default is gcp_config's.
        type: string
        default: ''
      time_series:
        description: >-
          The request: a map whose key timeSeries lists at most 200 series.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.monitoring.stackdriver_timeseries.create
        delete: gcp_plugin.cloudify_gcp.monitoring.stackdriver_timeseries.delete

  cloudify.nodes.gcp.StackDriverUpTimeCheckConfig:
    derived_from: cloudify.nodes.Root
    description: An uptime check, which GCP names.
    properties:
      <<: *resource
      name:
        description: The id that GCP gave an existing one, for use_external_resource.
        type: string
        default: ''
      project_id:
        description: The project. The default is gcp_config's.
        type: string
        default: ''
      uptime_check_config:
        description: The check, in the API's fields.
        default: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: gcp_plugin.cloudify_gcp.monitoring.stackdriver_uptimecheck.create
        delete: gcp_plugin.cloudify_gcp.monitoring.stackdriver_uptimecheck.delete
      cloudify.interfaces.validation:
        check_status: gcp_plugin.cloudify_gcp.monitoring.stackdriver_uptimecheck.check_status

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
  cloudify.gcp.nodes.Acknowledge: {derived_from: cloudify.nodes.gcp.Acknowledge}
  cloudify.gcp.nodes.Address: {derived_from: cloudify.nodes.gcp.Address}
  cloudify.gcp.nodes.BackendBucket: {derived_from: cloudify.nodes.gcp.BackendBucket}
  cloudify.gcp.nodes.BackendService: {derived_from: cloudify.nodes.gcp.BackendService}
  cloudify.gcp.nodes.Bucket: {derived_from: cloudify.nodes.gcp.Bucket}
  cloudify.gcp.nodes.BucketObject: {derived_from: cloudify.nodes.gcp.BucketObject}
  cloudify.gcp.nodes.CloudRunService: {derived_from: cloudify.nodes.gcp.CloudRunService}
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
  cloudify.gcp.nodes.Gcp: {derived_from: cloudify.nodes.gcp.Gcp}
  cloudify.gcp.nodes.GlobalAddress: {derived_from: cloudify.nodes.gcp.GlobalAddress}
  cloudify.gcp.nodes.GlobalForwardingRule: {derived_from: cloudify.nodes.gcp.GlobalForwardingRule}
  cloudify.gcp.nodes.HealthCheck: {derived_from: cloudify.nodes.gcp.HealthCheck}
  cloudify.gcp.nodes.IAM.Role: {derived_from: cloudify.nodes.gcp.IAM.Role}
  cloudify.gcp.nodes.IAMMember: {derived_from: cloudify.nodes.gcp.IAMMember}
  cloudify.gcp.nodes.Image: {derived_from: cloudify.nodes.gcp.Image}
  cloudify.gcp.nodes.Instance: {derived_from: cloudify.nodes.gcp.Instance}
  cloudify.gcp.nodes.InstanceGroup: {derived_from: cloudify.nodes.gcp.InstanceGroup}
  cloudify.gcp.nodes.InstanceTemplate: {derived_from: cloudify.nodes.gcp.InstanceTemplate}
  cloudify.gcp.nodes.KMSKey: {derived_from: cloudify.nodes.gcp.KMSKey}
  cloudify.gcp.nodes.KeyPair: {derived_from: cloudify.nodes.gcp.KeyPair}
  cloudify.gcp.nodes.KubernetesCluster: {derived_from: cloudify.nodes.gcp.KubernetesCluster}
  cloudify.gcp.nodes.KubernetesClusterMonitoring: {derived_from: cloudify.nodes.gcp.KubernetesClusterMonitoring}
  cloudify.gcp.nodes.KubernetesClusterNetworkPolicy: {derived_from: cloudify.nodes.gcp.KubernetesClusterNetworkPolicy}
  cloudify.gcp.nodes.KubernetesClusterlegacyAbac: {derived_from: cloudify.nodes.gcp.KubernetesClusterlegacyAbac}
  cloudify.gcp.nodes.KubernetesNodePool: {derived_from: cloudify.nodes.gcp.KubernetesNodePool}
  cloudify.gcp.nodes.Logging.BillingAccounts.exclusions: {derived_from: cloudify.nodes.gcp.Logging.BillingAccounts.exclusions}
  cloudify.gcp.nodes.Logging.BillingAccounts.sinks: {derived_from: cloudify.nodes.gcp.Logging.BillingAccounts.sinks}
  cloudify.gcp.nodes.Logging.Folders.exclusions: {derived_from: cloudify.nodes.gcp.Logging.Folders.exclusions}
  cloudify.gcp.nodes.Logging.Folders.sinks: {derived_from: cloudify.nodes.gcp.Logging.Folders.sinks}
  cloudify.gcp.nodes.Logging.Organizations.exclusions: {derived_from: cloudify.nodes.gcp.Logging.Organizations.exclusions}
  cloudify.gcp.nodes.Logging.Organizations.sinks: {derived_from: cloudify.nodes.gcp.Logging.Organizations.sinks}
  cloudify.gcp.nodes.Logging.Organizatios.exclusions: {derived_from: cloudify.nodes.gcp.Logging.Organizatios.exclusions}
  cloudify.gcp.nodes.Logging.Projects.exclusions: {derived_from: cloudify.nodes.gcp.Logging.Projects.exclusions}
  cloudify.gcp.nodes.Logging.Projects.metrics: {derived_from: cloudify.nodes.gcp.Logging.Projects.metrics}
  cloudify.gcp.nodes.Logging.Projects.sinks: {derived_from: cloudify.nodes.gcp.Logging.Projects.sinks}
  cloudify.gcp.nodes.LoggingExclusion: {derived_from: cloudify.nodes.gcp.LoggingExclusion}
  cloudify.gcp.nodes.LoggingSink: {derived_from: cloudify.nodes.gcp.LoggingSink}
  cloudify.gcp.nodes.ManagedInstanceGroup: {derived_from: cloudify.nodes.gcp.ManagedInstanceGroup}
  cloudify.gcp.nodes.Network: {derived_from: cloudify.nodes.gcp.Network}
  cloudify.gcp.nodes.NetworkEndpointGroup: {derived_from: cloudify.nodes.gcp.NetworkEndpointGroup}
  cloudify.gcp.nodes.PolicyBinding: {derived_from: cloudify.nodes.gcp.PolicyBinding}
  cloudify.gcp.nodes.PrivateServiceAccess: {derived_from: cloudify.nodes.gcp.PrivateServiceAccess}
  cloudify.gcp.nodes.Project: {derived_from: cloudify.nodes.gcp.Project}
  cloudify.gcp.nodes.ProjectService: {derived_from: cloudify.nodes.gcp.ProjectService}
  cloudify.gcp.nodes.PullRequest: {derived_from: cloudify.nodes.gcp.PullRequest}
  cloudify.gcp.nodes.RegionBackendService: {derived_from: cloudify.nodes.gcp.RegionBackendService}
  cloudify.gcp.nodes.Resource: {derived_from: cloudify.nodes.gcp.Resource}
  cloudify.gcp.nodes.ResourcePolicy: {derived_from: cloudify.nodes.gcp.ResourcePolicy}
  cloudify.gcp.nodes.Route: {derived_from: cloudify.nodes.gcp.Route}
  cloudify.gcp.nodes.Router: {derived_from: cloudify.nodes.gcp.Router}
  cloudify.gcp.nodes.SQLDatabase: {derived_from: cloudify.nodes.gcp.SQLDatabase}
  cloudify.gcp.nodes.SQLInstance: {derived_from: cloudify.nodes.gcp.SQLInstance}
  cloudify.gcp.nodes.SQLUser: {derived_from: cloudify.nodes.gcp.SQLUser}
  cloudify.gcp.nodes.Secret: {derived_from: cloudify.nodes.gcp.Secret}
  cloudify.gcp.nodes.SecurityGroup: {derived_from: cloudify.nodes.gcp.SecurityGroup}
  cloudify.gcp.nodes.SecurityPolicy: {derived_from: cloudify.nodes.gcp.SecurityPolicy}
  cloudify.gcp.nodes.ServiceAccount: {derived_from: cloudify.nodes.gcp.ServiceAccount}
  cloudify.gcp.nodes.Snapshot: {derived_from: cloudify.nodes.gcp.Snapshot}
  cloudify.gcp.nodes.SslCertificate: {derived_from: cloudify.nodes.gcp.SslCertificate}
  cloudify.gcp.nodes.SslPolicy: {derived_from: cloudify.nodes.gcp.SslPolicy}
  cloudify.gcp.nodes.StackDriverGroup: {derived_from: cloudify.nodes.gcp.StackDriverGroup}
  cloudify.gcp.nodes.StackDriverTimeSeries: {derived_from: cloudify.nodes.gcp.StackDriverTimeSeries}
  cloudify.gcp.nodes.StackDriverUpTimeCheckConfig: {derived_from: cloudify.nodes.gcp.StackDriverUpTimeCheckConfig}
  cloudify.gcp.nodes.StaticIP: {derived_from: cloudify.nodes.gcp.StaticIP}
  cloudify.gcp.nodes.SubNetwork: {derived_from: cloudify.nodes.gcp.SubNetwork}
  cloudify.gcp.nodes.Subscription: {derived_from: cloudify.nodes.gcp.Subscription}
  cloudify.gcp.nodes.SubscriptionPolicy: {derived_from: cloudify.nodes.gcp.SubscriptionPolicy}
  cloudify.gcp.nodes.TargetProxy: {derived_from: cloudify.nodes.gcp.TargetProxy}
  cloudify.gcp.nodes.Topic: {derived_from: cloudify.nodes.gcp.Topic}
  cloudify.gcp.nodes.TopicMessage: {derived_from: cloudify.nodes.gcp.TopicMessage}
  cloudify.gcp.nodes.TopicPolicy: {derived_from: cloudify.nodes.gcp.TopicPolicy}
  cloudify.gcp.nodes.UrlMap: {derived_from: cloudify.nodes.gcp.UrlMap}
  cloudify.gcp.nodes.VPCNetworkPeering: {derived_from: cloudify.nodes.gcp.VPCNetworkPeering}
  cloudify.gcp.nodes.Volume: {derived_from: cloudify.nodes.gcp.Volume}
  cloudify.gcp.nodes.project: {derived_from: cloudify.nodes.gcp.project}
  cloudify.gcp.project: {derived_from: cloudify.nodes.gcp.project}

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
    description: "From an Instance to an InstanceGroup: makes the VM a member. All members share one subnetwork; to move them, replace the group with --replace."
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

  cloudify.relationships.gcp.runs_as:
    derived_from: cloudify.relationships.connected_to
    description: From a VM, template, Cloud Run service, cluster or node pool to the ServiceAccount that it runs as.

  cloudify.relationships.gcp.grants_on:
    derived_from: cloudify.relationships.connected_to
    description: From an IAMMember to the resource whose policy gets the grants.

  cloudify.relationships.gcp.grants_to:
    derived_from: cloudify.relationships.connected_to
    description: From an IAMMember to a ServiceAccount that gets the role.

  cloudify.relationships.gcp.uses_secret:
    derived_from: cloudify.relationships.connected_to
    description: >-
      From a CloudRunService to a Secret: a variable holds its value, and a new value makes a new revision. Unless
      secrets names the variable, it is the node's name in capitals.

  cloudify.relationships.gcp.subscription_connected_to_topic:
    derived_from: cloudify.relationships.connected_to
    description: From a Subscription to its Topic.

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
  cloudify.gcp.relationships.grants_on:
    derived_from: cloudify.relationships.gcp.grants_on
  cloudify.gcp.relationships.grants_to:
    derived_from: cloudify.relationships.gcp.grants_to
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
  cloudify.gcp.relationships.runs_as:
    derived_from: cloudify.relationships.gcp.runs_as
  cloudify.gcp.relationships.subscription_connected_to_topic:
    derived_from: cloudify.relationships.gcp.subscription_connected_to_topic
  cloudify.gcp.relationships.uses_as_backend:
    derived_from: cloudify.relationships.gcp.uses_as_backend
  cloudify.gcp.relationships.uses_as_region_backend:
    derived_from: cloudify.relationships.gcp.uses_as_region_backend
  cloudify.gcp.relationships.uses_secret:
    derived_from: cloudify.relationships.gcp.uses_secret
  cloudify.gcp.relationships.vpn_network_peering_connected_to_network:
    derived_from: cloudify.relationships.gcp.vpn_network_peering_connected_to_network
