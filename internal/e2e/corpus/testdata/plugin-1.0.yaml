# A plugin.yaml in the manner of release 1.0, as blueprints vendor it: only the older spellings, fewer properties,
# and GlobalForwardingRule under the module that later became the regional rule's.
plugins:
  gcp_plugin: {executor: central_deployment_agent, package_name: cloudify-gcp-plugin, package_version: '1.0'}

dsl_definitions:
  common: &common
    gcp_config: {default: {}}
  existing: &existing
    <<: *common
    use_external_resource: {type: boolean, default: false}

node_types:
  cloudify.gcp.nodes.ExternalIP:
    derived_from: cloudify.nodes.VirtualIP
    properties:
      <<: *existing
      ip_address: {default: ''}

  cloudify.gcp.nodes.Instance:
    derived_from: cloudify.nodes.Compute
    properties:
      <<: *existing
      image_id: {default: {}}
      instance_type: {default: n1-standard-1}
      name: {default: ''}
      zone: {default: ''}
      tags: {default: ''}
      scopes: {default: []}
      startup_script: {default: ''}
      external_ip: {default: false}
      can_ip_forward: {default: false}
      additional_settings: {default: {}}
      block_project_ssh_keys: {default: false}
    interfaces:
      cloudify.interfaces.lifecycle:
        configure:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.create
          inputs:
            image_id: {default: {get_property: [SELF, image_id]}}
            instance_type: {default: {get_property: [SELF, instance_type]}}
            name: {default: {get_property: [SELF, name]}}
            zone: {default: {get_property: [SELF, zone]}}
            tags: {default: {get_property: [SELF, tags]}}
            scopes: {default: {get_property: [SELF, scopes]}}
            startup_script: {default: {get_property: [SELF, startup_script]}}
            external_ip: {default: {get_property: [SELF, external_ip]}}
            can_ip_forward: {default: {get_property: [SELF, can_ip_forward]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        start: gcp_plugin.cloudify_gcp.compute.instance.start
        delete: gcp_plugin.cloudify_gcp.compute.instance.delete

  cloudify.gcp.nodes.Volume:
    derived_from: cloudify.nodes.Volume
    properties:
      <<: *existing
      image: {default: ''}
      name: {default: ''}
      size: {default: 10}
      boot: {default: false}
      additional_settings: {default: {}}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.disk.create
          inputs:
            image: {default: {get_property: [SELF, image]}}
            name: {default: {get_property: [SELF, name]}}
            size: {default: {get_property: [SELF, size]}}
            boot: {default: {get_property: [SELF, boot]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.disk.delete

  cloudify.gcp.nodes.KeyPair:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *existing
      user: {default: ''}
      private_key_path: {default: ''}
      public_key_path: {default: ''}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.keypair.create
          inputs:
            user: {default: {get_property: [SELF, user]}}
            private_key_path: {default: {get_property: [SELF, private_key_path]}}
            public_key_path: {default: {get_property: [SELF, public_key_path]}}
        delete: gcp_plugin.cloudify_gcp.compute.keypair.delete

  cloudify.gcp.nodes.Network:
    derived_from: cloudify.nodes.Network
    properties:
      <<: *existing
      name: {default: ''}
      auto_subnets: {default: true}
      additional_settings: {default: {}}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.network.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            auto_subnets: {default: {get_property: [SELF, auto_subnets]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.network.delete

  cloudify.gcp.nodes.SubNetwork:
    derived_from: cloudify.nodes.Subnet
    properties:
      <<: *existing
      name: {default: ''}
      region: {default: ''}
      subnet: {default: ''}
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

  cloudify.gcp.nodes.Route:
    derived_from: cloudify.nodes.Router
    properties:
      <<: *common
      dest_range: {required: true}
      name: {default: ''}
      tags: {default: []}
      next_hop: {default: ''}
      priority: {default: 1000}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.route.create
          inputs:
            dest_range: {default: {get_property: [SELF, dest_range]}}
            name: {default: {get_property: [SELF, name]}}
            tags: {default: {get_property: [SELF, tags]}}
            next_hop: {default: {get_property: [SELF, next_hop]}}
            priority: {default: {get_property: [SELF, priority]}}
        delete: gcp_plugin.cloudify_gcp.compute.route.delete

  cloudify.gcp.nodes.FirewallRule:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *existing
      name: {default: ''}
      allowed: {required: true}
      sources: {required: true}
      target_tags: {default: []}
      additional_settings: {default: {}}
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

  cloudify.gcp.nodes.SecurityGroup:
    derived_from: cloudify.nodes.SecurityGroup
    properties:
      <<: *common
      name: {default: ''}
      rules: {default: []}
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

  cloudify.gcp.nodes.GlobalAddress:
    derived_from: cloudify.nodes.VirtualIP
    properties:
      <<: *existing
      name: {default: ''}
      additional_settings: {default: {}}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.address.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.address.delete

  cloudify.gcp.nodes.Address:
    derived_from: cloudify.gcp.nodes.GlobalAddress
    properties:
      <<: *existing
      name: {default: ''}
      region: {default: ''}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.address.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            region: {default: {get_property: [SELF, region]}}
        delete: gcp_plugin.cloudify_gcp.compute.address.delete

  cloudify.gcp.nodes.InstanceGroup:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *existing
      name: {default: ''}
      named_ports: {default: []}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.instance_group.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            named_ports: {default: {get_property: [SELF, named_ports]}}
        delete: gcp_plugin.cloudify_gcp.compute.instance_group.delete

  cloudify.gcp.nodes.HealthCheck:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *existing
      name: {default: ''}
      health_check_type: {default: http}
      additional_settings: {default: {}}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.health_check.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            health_check_type: {default: {get_property: [SELF, health_check_type]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.health_check.delete

  cloudify.gcp.nodes.BackendService:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *existing
      name: {default: ''}
      health_check: {default: ''}
      additional_settings: {default: {}}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.backend_service.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            health_check: {default: {get_property: [SELF, health_check]}}
            additional_settings: {default: {get_property: [SELF, additional_settings]}}
        delete: gcp_plugin.cloudify_gcp.compute.backend_service.delete

  cloudify.gcp.nodes.UrlMap:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *existing
      name: {default: ''}
      default_service: {default: ''}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.url_map.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            default_service: {default: {get_property: [SELF, default_service]}}
        delete: gcp_plugin.cloudify_gcp.compute.url_map.delete

  cloudify.gcp.nodes.SslCertificate:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *existing
      name: {default: ''}
      private_key: {default: {}}
      certificate: {default: {}}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.ssl_certificate.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            private_key: {default: {get_property: [SELF, private_key]}}
            certificate: {default: {get_property: [SELF, certificate]}}
        delete: gcp_plugin.cloudify_gcp.compute.ssl_certificate.delete

  cloudify.gcp.nodes.TargetProxy:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *existing
      name: {default: ''}
      target_proxy_type: {default: http}
      url_map: {default: ''}
      ssl_certificate: {default: ''}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.target_proxy.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            target_proxy_type: {default: {get_property: [SELF, target_proxy_type]}}
            url_map: {default: {get_property: [SELF, url_map]}}
            ssl_certificate: {default: {get_property: [SELF, ssl_certificate]}}
        delete: gcp_plugin.cloudify_gcp.compute.target_proxy.delete

  cloudify.gcp.nodes.GlobalForwardingRule:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *existing
      name: {default: ''}
      target_proxy: {default: ''}
      port_range: {default: '80'}
      ip_address: {default: ''}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.compute.forwarding_rule.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            target_proxy: {default: {get_property: [SELF, target_proxy]}}
            port_range: {default: {get_property: [SELF, port_range]}}
            ip_address: {default: {get_property: [SELF, ip_address]}}
        delete: gcp_plugin.cloudify_gcp.compute.forwarding_rule.delete
      cloudify.interfaces.validation:
        create: gcp_plugin.cloudify_gcp.compute.forwarding_rule.creation_validation

  cloudify.gcp.nodes.DNSZone:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *existing
      name: {default: ''}
      dns_name: {default: ''}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.dns.dns.create
          inputs:
            name: {default: {get_property: [SELF, name]}}
            dns_name: {default: {get_property: [SELF, dns_name]}}
        delete: gcp_plugin.cloudify_gcp.dns.dns.delete

  cloudify.gcp.nodes.DNSRecord:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *common
      type: {default: A}
      name: {default: ''}
      resources: {default: []}
      ttl: {default: 86400}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.cloudify_gcp.dns.record.create
          inputs:
            type: {default: {get_property: [SELF, type]}}
            name: {default: {get_property: [SELF, name]}}
            resources: {default: {get_property: [SELF, resources]}}
            ttl: {default: {get_property: [SELF, ttl]}}
        delete: gcp_plugin.cloudify_gcp.dns.record.delete

relationships:
  cloudify.gcp.relationships.contained_in_network: {derived_from: cloudify.relationships.contained_in}
  cloudify.gcp.relationships.dns_record_contained_in_zone: {derived_from: cloudify.relationships.contained_in}
  cloudify.gcp.relationships.dns_record_connected_to_instance: {derived_from: cloudify.relationships.connected_to}
  cloudify.gcp.relationships.dns_record_connected_to_ip: {derived_from: cloudify.relationships.connected_to}
  cloudify.gcp.relationships.forwarding_rule_connected_to_target_proxy: {derived_from: cloudify.relationships.connected_to}

  cloudify.gcp.relationships.instance_connected_to_security_group:
    derived_from: cloudify.relationships.connected_to
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.add_instance_tag
          inputs: &add_instance_tag
            instance_name: {default: {get_attribute: [SOURCE, name]}}
            zone: {default: {get_attribute: [SOURCE, zone]}}
            tag: {default: [{get_attribute: [TARGET, name]}]}
        unlink:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.remove_instance_tag
          inputs: *add_instance_tag

  cloudify.gcp.relationships.instance_connected_to_ip:
    derived_from: cloudify.relationships.connected_to
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.add_external_ip
          inputs: &add_external_ip
            instance_name: {default: {get_attribute: [SOURCE, name]}}
            zone: {default: {get_attribute: [SOURCE, zone]}}
        unlink:
          implementation: gcp_plugin.cloudify_gcp.compute.instance.remove_external_ip
          inputs: *add_external_ip

  cloudify.gcp.relationships.instance_connected_to_instance_group:
    derived_from: cloudify.relationships.connected_to
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.cloudify_gcp.compute.instance_group.add_to_instance_group
          inputs: &add_to_instance_group
            instance_group_name: {default: {get_attribute: [TARGET, name]}}
            instance_url: {default: {get_attribute: [SOURCE, selfLink]}}
        unlink:
          implementation: gcp_plugin.cloudify_gcp.compute.instance_group.remove_from_instance_group
          inputs: *add_to_instance_group

  cloudify.gcp.relationships.uses_as_backend:
    derived_from: cloudify.relationships.connected_to
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.cloudify_gcp.compute.backend_service.add_backend
          inputs: &add_backend
            backend_service_name: {default: {get_attribute: [SOURCE, name]}}
            group_self_url: {default: {get_attribute: [TARGET, selfLink]}}
        unlink:
          implementation: gcp_plugin.cloudify_gcp.compute.backend_service.remove_backend
          inputs: *add_backend

  cloudify.gcp.relationships.instance_connected_to_keypair:
    derived_from: cloudify.relationships.connected_to
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        preconfigure: gcp_plugin.cloudify_gcp.compute.instance.add_ssh_key
