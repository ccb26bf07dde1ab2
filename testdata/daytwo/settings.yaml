# Rows of TestSettingsComeAndGoInPlace in internal/e2e/daytwo.
backend service:
  object: backendService it
  stack:
    check: {is: HealthCheck, name: check, legacy: false}
    group: {is: InstanceGroup, name: group}
    it: {is: BackendService, name: it, health_check: $check.selfLink, links: [uses_as_backend group]}
  steps:
    - {enable_cdn: true, cdn_policy: {cache_mode: CACHE_ALL_STATIC, default_ttl: 60, cache_key_policy: {include_host: true, query_string_whitelist: [a, b]}}}
    - {enable_cdn: true, cdn_policy: {cache_mode: USE_ORIGIN_HEADERS}}
    - {log_config: {enable: true, sample_rate: 0.5}, timeout_sec: 90, connection_draining: {draining_timeout_sec: 0}}
    - {iap: {enabled: true}, session_affinity: GENERATED_COOKIE, affinity_cookie_ttl_sec: 60, port_name: web}
    - {custom_request_headers: ["A: 1", "B: 2"], compression_mode: AUTOMATIC}
    - {backends: [{group: $group.selfLink, balancing_mode: RATE, max_rate: 10, capacity_scaler: 0.5}]}
    - {backends: [{group: $group.selfLink, balancing_mode: RATE, max_rate_per_instance: 5}]}
    - {backends: [{group: $group.selfLink, balancing_mode: UTILIZATION, max_utilization: 0.6}]}

firewall:
  object: firewall it
  stack:
    it: {is: FirewallRule, name: it, sources: [10.0.0.0/8], allowed: {tcp: [80]}}
  steps:
    - {log_config: {enable: true, metadata: EXCLUDE_ALL_METADATA}, priority: 0}
    - {source_ranges: [], source_tags: [a], target_tags: [b]}
    - {source_service_accounts: [a@p.iam.gserviceaccount.com], target_service_accounts: [b@p.iam.gserviceaccount.com]}
    - {source_ranges: ["2001:DB8:0::/32"], allowed: [{ip_protocol: "6"}], disabled: true}

subnetwork:
  object: subnetwork it
  stack:
    vpc: {is: Network, name: vpc, auto_subnets: false}
    it: {is: SubNetwork, name: it, subnet: 10.0.0.0/24, links: [contained_in_network vpc]}
  lasting: [logConfig.aggregationInterval, logConfig.flowSampling, logConfig.metadata]
  steps:
    - {log_config: {enable: true, flow_sampling: 0.1}, private_ip_google_access: true, secondary_ip_ranges: [{range_name: a, ip_cidr_range: 10.1.0.0/24}]}
    - {secondary_ip_ranges: [{range_name: a, ip_cidr_range: 10.2.0.0/24}]}

network:
  object: network it
  stack:
    it: {is: Network, name: it, auto_subnets: false}
  steps:
    - {mtu: 1500, routing_config: {routing_mode: GLOBAL}}
    - {network_firewall_policy_enforcement_order: BEFORE_CLASSIC_FIREWALL}

router:
  object: router it
  stack:
    ip: {is: Address, name: ip}
    it: {is: Router, name: it, links: [depends_on ip]}
  lasting: [bgp.advertiseMode, bgp.keepaliveInterval]
  steps:
    - {nats: [{name: nat, nat_ip_allocate_option: AUTO_ONLY, source_subnetwork_ip_ranges_to_nat: ALL_SUBNETWORKS_ALL_IP_RANGES, min_ports_per_vm: 128,
        log_config: {enable: true, filter: ALL}}]}
    - {nats: [{name: nat, nat_ip_allocate_option: MANUAL_ONLY, nat_ips: [$ip.selfLink], source_subnetwork_ip_ranges_to_nat: ALL_SUBNETWORKS_ALL_IP_RANGES}]}
    - {nats: [{name: nat, nat_ip_allocate_option: AUTO_ONLY, source_subnetwork_ip_ranges_to_nat: ALL_SUBNETWORKS_ALL_IP_RANGES}]}
    - {bgp: {asn: 64514, advertise_mode: CUSTOM, advertised_ip_ranges: [{range: 10.0.0.0/8}]}}
    - {bgp: {asn: 64514}}

managed group:
  object: instanceGroupManager it
  stack:
    check: {is: HealthCheck, name: check, legacy: false}
    blue: {is: InstanceTemplate, name: blue, image_id: debian-cloud/debian-12}
    green: {is: InstanceTemplate, name: green, image_id: debian-cloud/debian-11}
    it: {is: ManagedInstanceGroup, name: it, size: 0, instance_template: $blue.selfLink, links: [depends_on check, depends_on green]}
  steps:
    - {update_policy: {max_surge: {fixed: 3}, max_unavailable: {fixed: 0}}, named_ports: [{name: web, port: 80}]}
    - {update_policy: {type: PROACTIVE, replacement_method: RECREATE, max_surge: {fixed: 0}, max_unavailable: {fixed: 2}}}
    - {auto_healing_policies: [{health_check: $check.selfLink, initial_delay_sec: 30}], all_instances_config: {properties: {labels: {a: b}}}}
    - {stateful_policy: {preserved_state: {disks: {persistent-disk-0: {auto_delete: NEVER}}}}}
    - {instance_template: null, versions: [{name: a, instance_template: $blue.selfLink}, {name: b, instance_template: $green.selfLink, target_size: {fixed: 1}}]}
    - {versions: [{name: a, instance_template: $green.selfLink}, {name: b, instance_template: $blue.selfLink, target_size: {percent: 10}}]}

instance:
  object: instance it
  stack:
    it: {is: Instance, name: it, image_id: debian-cloud/debian-12, external_ip: true}
  steps:
    - {shielded_instance_config: {enable_secure_boot: true, enable_vtpm: true}, display_device: {enable_display: true}, min_cpu_platform: Intel Skylake}
    - {service_accounts: [], scheduling: {automatic_restart: false}}
    - {scheduling: {provisioning_model: SPOT, automatic_restart: false, on_host_maintenance: TERMINATE, instance_termination_action: DELETE}}
    - {scheduling: {max_run_duration: {seconds: 3600}, instance_termination_action: STOP}}
    - {network_interfaces: [{access_configs: [{network_tier: STANDARD}]}], deletion_protection: true}
    - {network_interfaces: [{access_configs: [{set_public_ptr: true, public_ptr_domain_name: mail.example.org.}]}]}
    - {advanced_machine_features: {threads_per_core: 1}, reservation_affinity: {consume_reservation_type: NO_RESERVATION}}
    - {disks: [{auto_delete: false}], network_performance_config: {total_egress_bandwidth_tier: DEFAULT}}

disk:
  object: disk it
  stack:
    it: {is: Volume, name: it, size: 500, additional_settings: {type: hyperdisk-balanced}}
  lasting: [provisionedIops, provisionedThroughput]
  steps:
    - {provisioned_iops: 4000, provisioned_throughput: 200}
    - {labels: {a: b}}

health check:
  object: healthCheck it
  stack:
    it: {is: HealthCheck, name: it, legacy: false}
  steps:
    - {http_health_check: {port: null, port_specification: USE_SERVING_PORT, host: example.org, response: ok}, log_config: {enable: true}}
    - {check_interval_sec: 30, timeout_sec: 20, healthy_threshold: 1, http_health_check: {proxy_header: PROXY_V1}}

url map:
  object: urlMap it
  stack:
    service: {is: BackendService, name: service}
    it: {is: UrlMap, name: it, default_service: $service.selfLink}
  steps:
    - {host_rules: [{hosts: [a.example.org], path_matcher: a}], path_matchers: [{name: a, default_service: $service.selfLink, path_rules: [{paths: [/a], service: $service.selfLink}]}]}
    - {host_rules: [{hosts: [a.example.org], path_matcher: a}], path_matchers: [{name: a, default_url_redirect: {https_redirect: true}}]}
    - {default_service: null, default_url_redirect: {https_redirect: true, strip_query: false}}
    - {header_action: {request_headers_to_remove: [a]}}

proxy:
  object: targetHttpsProxy it
  stack:
    map: {is: UrlMap, name: map, additional_settings: {default_url_redirect: {host_redirect: example.org}}}
    cert: {is: SslCertificate, name: cert, domains: [example.org]}
    policy: {is: SslPolicy, name: policy}
    it: {is: TargetProxy, name: it, target_proxy_type: https, url_map: $map.selfLink, ssl_certificate: $cert.selfLink, links: [depends_on policy]}
  steps:
    - {quic_override: ENABLE, ssl_policy: $policy.selfLink}
    - {tls_early_data: STRICT, http_keep_alive_timeout_sec: 100}

zone:
  object: managedZone it
  stack:
    it: {is: DNSZone, name: it, dns_name: example.org.}
  lasting: [dnssecConfig.defaultKeySpecs, dnssecConfig.kind, dnssecConfig.nonExistence]
  steps:
    - {dnssec_config: {state: "on"}, labels: {a: b}}
    - {cloud_logging_config: {enable_logging: true}}

private zone:
  object: managedZone it
  stack:
    vpc: {is: Network, name: vpc}
    it: {is: DNSZone, name: it, dns_name: example.org., visibility: private, networks: [default], links: [depends_on vpc],
      additional_settings: {forwarding_config: {target_name_servers: [{ipv4_address: 10.0.0.1}]}}}
  steps:
    - {private_visibility_config: {networks: [{network_url: $vpc.selfLink}]}}
    - {forwarding_config: {target_name_servers: [{ipv4_address: 10.0.0.2, forwarding_path: private}]}}
