# Rows of TestEveryType in internal/e2e/daytwo, which explains the keys.
Network:
  object: network it*
  stack:
    it: {is: Network, name: it, additional_settings: {routing_config: {routing_mode: REGIONAL}}}
  created: {routingConfig.routingMode: REGIONAL}
  updates:
    - {set: {additional_settings: {routing_config: {routing_mode: GLOBAL}}}, expect: {routingConfig.routingMode: GLOBAL}}
    - {set: {additional_settings: {mtu: 1500}}, expect: {mtu: 1500}, final: true}
  drift: ['PATCH @ {"routingConfig": {"routingMode": "GLOBAL"}}']
  users:
    rule: {is: FirewallRule, sources: [10.0.0.0/8], allowed: {tcp: [80]}, links: [depends_on it]}
    route: {is: Route, dest_range: 192.168.0.0/16, links: [depends_on it]}
    router: {is: Router, nat: true, links: [depends_on it]}
    zone: {is: DNSZone, dns_name: corp.example., visibility: private, links: [depends_on it]}
    vm: {is: Instance, image_id: debian-cloud/debian-12, links: [depends_on it, instance_connected_to_instance_group group]}
    group: {is: InstanceGroup}
  replacements:
    - {set: {additional_settings: {description: new}}, expect: {name: it}}
    - {set: {name: it-too}, expect: {name: it-too}}

Network from auto to custom:
  object: network it
  stack:
    it: {is: Network, name: it}
  created: {autoCreateSubnetworks: true}
  updates:
    - {set: {auto_subnets: false}, expect: {autoCreateSubnetworks: false}, final: true}
  delete: none

SubNetwork:
  object: subnetwork it
  stack:
    network: {is: Network, auto_subnets: false}
    it: {is: SubNetwork, name: it, subnet: 10.0.0.0/24, additional_settings: {private_ip_google_access: true}, links: [contained_in_network network]}
  created: {privateIpGoogleAccess: true}
  updates:
    - {set: {subnet: 10.0.0.0/20}, expect: {ipCidrRange: 10.0.0.0/20}, final: true}
    - set: {additional_settings: {secondary_ip_ranges: [{range_name: pods, ip_cidr_range: 10.64.0.0/16}]}}
      expect: {secondaryIpRanges.0.rangeName: pods}
    - {set: {additional_settings: {private_ip_google_access: false}}, expect: {privateIpGoogleAccess: false}}
    - {set: {additional_settings: {log_config: {enable: true}}}, expect: {logConfig.enable: true}}
  drift: ['POST @/setPrivateIpGoogleAccess {"privateIpGoogleAccess": false}']
  users:
    vm: {is: Instance, image_id: debian-cloud/debian-12, links: [contained_in_network it]}
    address: {is: Address, additional_settings: {address_type: INTERNAL, subnetwork: $it.selfLink}}
  replacements:
    - {set: {subnet: 10.5.0.0/24}, expect: {ipCidrRange: 10.5.0.0/24}}

VPCNetworkPeering:
  object: network left peerings.0
  stack:
    left: {is: Network, name: left, auto_subnets: false}
    right: {is: Network, name: right, auto_subnets: false}
    other: {is: Network, name: other, auto_subnets: false}
    it: {is: VPCNetworkPeering, name: it, network: $left.name, peerNetwork: $right.name, additional_settings: {export_custom_routes: true}}
  created: {network: /right, exportCustomRoutes: true}
  updates:
    - {set: {additional_settings: {import_custom_routes: true}}, expect: {importCustomRoutes: true}}
    - {set: {additional_settings: {export_custom_routes: false}}, expect: {exportCustomRoutes: false}}
  drift: ['PATCH @/updatePeering {"networkPeering": {"name": "it", "exportCustomRoutes": false}}']
  delete: 'POST @/removePeering {"name": "it"}'
  replacements:
    - {set: {peerNetwork: $other.name}, expect: {network: /other}}
    - {stack: {other: {additional_settings: {description: new}}}, expect: {network: /other}}

FirewallRule:
  object: firewall it
  stack:
    it: {is: FirewallRule, name: it, sources: [10.0.0.0/8], allowed: {tcp: [80]}}
  created: {sourceRanges: '["10.0.0.0/8"]', allowed: '[{"IPProtocol":"tcp","ports":["80"]}]', disabled: false}
  updates:
    - {set: {allowed: {tcp: [80, 443], icmp: []}}, expect: {allowed.IPProtocol=tcp.ports.#: 2, allowed.#: 2}}
    - {set: {sources: [bastion]}, expect: {sourceTags.0: bastion, sourceRanges.#: 0}}
    - {set: {target_tags: [web]}, expect: {targetTags.0: web}}
    - {set: {priority: 0}, expect: {priority: 0}}
    - {set: {disabled: true}, expect: {disabled: true}}
    - {set: {additional_settings: {log_config: {enable: true}}}, expect: {logConfig.enable: true}}
  drift:
    - 'PATCH @ {"sourceRanges": ["10.0.0.0/8", "0.0.0.0/0"], "disabled": true}'
    - 'PATCH @ {"allowed": [{"IPProtocol": "tcp"}]}'
  replacements:
    - {set: {direction: egress, sources: null, destinations: [10.0.0.0/8]}, expect: {direction: EGRESS}}
    - {set: {allowed: null, denied: {tcp: [25]}}, expect: {denied.0.ports.0: 25}}

SecurityGroup:
  object: firewall ctx-sg-it*-r1
  stack:
    it: {is: SecurityGroup, name: it, rules: [{sources: [10.0.0.0/8], allowed: {tcp: [80]}}]}
  created: {sourceRanges: '["10.0.0.0/8"]', targetTags: '["ctx-sg-it"]'}
  updates:
    - set: {rules: [{sources: [10.1.0.0/16], allowed: {tcp: [80]}}, {sources: [10.2.0.0/16], allowed: {udp: [53]}}]}
      expect: {sourceRanges.0: 10.1.0.0/16}
  drift: ['PATCH @ {"sourceRanges": ["0.0.0.0/0"]}']
  users:
    vm: {is: Instance, image_id: debian-cloud/debian-12, links: [instance_connected_to_security_group it]}
  replacements:
    - {set: {name: it-too}, expect: {targetTags.0: ctx-sg-it-too}}

Route:
  object: route it
  stack:
    it: {is: Route, name: it, dest_range: 192.168.0.0/16}
  created: {destRange: 192.168.0.0/16, priority: 1000}
  replacements:
    - {set: {priority: 0}, expect: {priority: 0}}
    - {set: {tags: [web]}, expect: {tags.0: web}}

Router:
  object: router it
  stack:
    network: {is: Network, name: network}
    it: {is: Router, name: it, nat: true, asn: 64600}
  created: {nats.#: 1, bgp.asn: 64600}
  updates:
    - {set: {nat: {min_ports_per_vm: 100}}, expect: {nats.0.minPortsPerVm: 128}}
    - {set: {asn: 64700}, expect: {bgp.asn: 64700}}
  drift: ['PATCH @ {"nats": []}']
  replacements:
    - {set: {links: [depends_on network]}, expect: {network: /network, nats.#: 1}}

Address:
  object: address it*
  stack:
    it: {is: Address, name: it, additional_settings: {labels: {team: web}}}
  created: {labels.team: web, region: /us-central1}
  updates: &label
    - {set: {additional_settings: {labels: {env: prod}}}, expect: {labels.env: prod, labels.team: web}}
  drift: &unlabel ['POST @/setLabels {"labels": {}, "labelFingerprint": <labelFingerprint>}']
  users:
    vm: {is: Instance, image_id: debian-cloud/debian-12, links: [instance_connected_to_ip it]}
  replacements:
    - {set: {name: it-too}, expect: {status: IN_USE}}

GlobalAddress:
  object: address it*
  stack:
    it: {is: GlobalAddress, name: it, additional_settings: {labels: {team: web}}}
  created: {labels.team: web, selfLink: /global/addresses/it}
  updates: *label
  drift: *unlabel
  users:
    redirect: {is: UrlMap, additional_settings: {default_url_redirect: {https_redirect: true}}}
    proxy: {is: TargetProxy, url_map: $redirect.selfLink}
    rule: {is: GlobalForwardingRule, target_proxy: $proxy.selfLink, ip_address: $it.address}
  replacements:
    - {set: {additional_settings: {description: new}}, expect: {status: IN_USE}}

StaticIP:
  object: address it*
  stack:
    it: {is: StaticIP, name: it, additional_settings: {labels: {team: web}}}
  created: {labels.team: web, selfLink: /global/addresses/it}
  updates: *label
  drift: *unlabel
  replacements:
    - {set: {name: it-too}, expect: {name: it-too}}

SubNetwork that gains IPv6:
  object: subnetwork it
  stack:
    network: {is: Network, auto_subnets: false, additional_settings: {enable_ula_internal_ipv6: true}}
    it: {is: SubNetwork, name: it, subnet: 10.0.0.0/24, links: [contained_in_network network]}
  created: {stackType: IPV4_ONLY}
  updates:
    - {set: {ipv6: external}, expect: {stackType: IPV4_IPV6, ipv6AccessType: EXTERNAL}}
  users:
    it: {ipv6: external}
    vm: {is: Instance, image_id: debian-cloud/debian-12, ipv6: true, links: [contained_in_network it]}
  replacements:
    - {set: {ipv6: internal}, expect: {ipv6AccessType: INTERNAL}}

Instance that gains IPv6 with its subnetwork:
  object: instance it
  stack:
    network: {is: Network, auto_subnets: false}
    subnet: {is: SubNetwork, subnet: 10.0.0.0/24, links: [contained_in_network network]}
    it: {is: Instance, name: it, image_id: debian-cloud/debian-12, links: [contained_in_network subnet]}
  created: {networkInterfaces.0.stackType: IPV4_ONLY}
  updates:
    - stack: {subnet: {ipv6: external}}
      set: {ipv6: true}
      expect: {networkInterfaces.0.stackType: IPV4_IPV6, networkInterfaces.0.ipv6AccessConfigs.#: 1}
      final: true
    - {set: {ipv6: false}, expect: {networkInterfaces.0.stackType: IPV4_ONLY, networkInterfaces.0.ipv6AccessConfigs.#: 0}, final: true}

GlobalAddress for IPv6:
  object: address it*
  stack:
    it: {is: GlobalAddress, name: it, ip_version: ipv6}
  created: {ipVersion: IPV6}
  updates:
    - {set: {additional_settings: {labels: {env: prod}}}, expect: {labels.env: prod}}
  users:
    redirect: {is: UrlMap, additional_settings: {default_url_redirect: {https_redirect: true}}}
    proxy: {is: TargetProxy, url_map: $redirect.selfLink}
    rule: {is: GlobalForwardingRule, target_proxy: $proxy.selfLink, ip_address: $it.selfLink}
  replacements:
    - {set: {ip_version: ipv4}, expect: {status: IN_USE}}
