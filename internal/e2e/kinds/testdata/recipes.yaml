# What TestEveryKind needs for the kinds whose rules the sandbox knows.
compute/v1/externalVpnGateways:
  nodes:
    it: {body: &peer {redundancy_type: SINGLE_IP_INTERNALLY_REDUNDANT, interfaces: [{id: 0, ip_address: 192.0.2.1}]}}
compute/v1/nodeGroups:
  nodes:
    it: {parameters: {initialNodeCount: 1}}
compute/v1/regionBackendBuckets:
  nodes:
    it: {body: {bucket_name: files, load_balancing_scheme: EXTERNAL_MANAGED}}
compute/v1/regionInstanceTemplates:
  nodes:
    it:
      body:
        properties:
          machine_type: e2-small
          network_interfaces: [{network: global/networks/default}]
          disks: [{boot: true, initialize_params: {source_image: projects/debian-cloud/global/images/family/debian-12}}]
compute/v1/serviceAttachments:
  nodes:
    net: {is: Network, auto_subnets: false}
    users: {is: SubNetwork, in: net, subnet: 10.0.0.0/24}
    nat: {is: SubNetwork, in: net, subnet: 10.0.1.0/24, additional_settings: {purpose: PRIVATE_SERVICE_CONNECT}}
    check: {is: HealthCheck, legacy: false, health_check_type: tcp}
    service:
      is: RegionBackendService
      health_check: {get_attribute: [check, selfLink]}
      additional_settings: {load_balancing_scheme: INTERNAL, protocol: TCP}
    rule: {is: ForwardingRule, in: users, scheme: INTERNAL, ports: [80], backend_service: {get_attribute: [service, selfLink]}}
    it:
      body:
        connection_preference: ACCEPT_AUTOMATIC
        nat_subnets: [{get_attribute: [nat, selfLink]}]
        target_service: {get_attribute: [rule, selfLink]}
compute/v1/snapshots: &snapshot
  nodes:
    disk: {is: Volume}
    it: {body: {source_disk: {get_attribute: [disk, selfLink]}}}
compute/v1/regionSnapshots: *snapshot
compute/v1/targetGrpcProxies:
  nodes:
    map: {is: UrlMap, additional_settings: {default_url_redirect: {https_redirect: true}}}
    it: {body: {url_map: {get_attribute: [map, selfLink]}}}
compute/v1/targetInstances:
  nodes:
    vm: {is: Instance, image_id: debian-cloud/debian-12}
    it: {body: {instance: {get_attribute: [vm, selfLink]}}}
compute/v1/targetVpnGateways:
  nodes:
    it: {body: &default {network: global/networks/default}}
compute/v1/vpnGateways:
  nodes:
    it: {body: *default}
compute/v1/vpnTunnels:
  nodes:
    gateway: {kind: compute/vpnGateways, body: *default}
    peer: {kind: compute/externalVpnGateways, body: *peer}
    router: {is: Router, asn: 64512}
    it:
      body:
        vpn_gateway: {get_attribute: [gateway, selfLink]}
        vpn_gateway_interface: 0
        peer_external_gateway: {get_attribute: [peer, selfLink]}
        peer_external_gateway_interface: 0
        router: {get_attribute: [router, selfLink]}
        shared_secret: not-a-secret
cloudkms/v1/projects.locations.keyRings.cryptoKeys:
  nodes:
    it: {body: {purpose: ENCRYPT_DECRYPT}, parameters: {skipInitialVersionCreation: true}}
cloudkms/v1/projects.locations.keyRings.cryptoKeys.cryptoKeyVersions:
  skip: a version must be destroyed, by a method of its own, before it can be deleted
cloudresourcemanager/v3/projects:
  nodes:
    it: {body: {project_id: made-by-kind}}
iam/v1/organizations.roles: &role
  nodes:
    it: {name: reader}
iam/v1/projects.roles: *role
logging/v2/projects.exclusions: &exclusions
  nodes:
    it: {body: {filter: noise}}
logging/v2/billingAccounts.exclusions: *exclusions
logging/v2/folders.exclusions: *exclusions
logging/v2/organizations.exclusions: *exclusions
logging/v2/exclusions: *exclusions
logging/v2/projects.sinks: &sinks
  nodes:
    it: {body: {destination: storage.googleapis.com/logs}}
logging/v2/billingAccounts.sinks: *sinks
logging/v2/folders.sinks: *sinks
logging/v2/organizations.sinks: *sinks
logging/v2/sinks: *sinks
logging/v2/projects.metrics: *exclusions
monitoring/v3/projects.uptimeCheckConfigs:
  nodes:
    it: {body: {timeout: 10s}}
pubsub/v1/projects.subscriptions:
  nodes:
    topic: {is: Topic}
    it: {body: {topic: {get_attribute: [topic, topic_path]}}}
run/v2/projects.locations.services:
  nodes:
    it: {body: {template: {containers: [{image: example/web}]}}}
secretmanager/v1/projects.secrets:
  nodes:
    it: {body: {replication: {automatic: {}}}}
sqladmin/v1/databases:
  update: {collation: utf8mb4_bin}
sqladmin/v1/instances:
  update: {settings: {tier: db-g1-small}}
