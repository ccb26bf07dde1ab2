# An object of every kind that can be imported, with just the fields that join them up or are hard to hit by chance.
# The property test adds random ones, except where a field is null. harness_test.go explains the capitals.
- global/networks: {name: shop, autoCreateSubnetworks: false, enableUlaInternalIpv6: true, IPv4Range: null, internalIpv6Range: null}
- global/networks: {name: office, autoCreateSubnetworks: false, IPv4Range: null, internalIpv6Range: null}
- global/networks: {name: lab, autoCreateSubnetworks: true, IPv4Range: null, internalIpv6Range: null}
- global/networks/shop/addPeering: {networkPeering: {name: to-office, network: global/networks/office, exchangeSubnetRoutes: true}, name: null, autoCreateRoutes: null}
- global/networks/office/addPeering: {networkPeering: {name: to-shop, network: global/networks/shop, exchangeSubnetRoutes: true}, name: null, autoCreateRoutes: null}
- REGION/subnetworks: {name: main, network: global/networks/shop, ipCidrRange: 10.0.0.0/24, purpose: null, role: null, stackType: null,
    secondaryIpRanges: [{rangeName: pods, ipCidrRange: 10.64.0.0/16}], logConfig: {enable: true}}
- REGION/subnetworks: {name: inner6, network: global/networks/shop, ipCidrRange: 10.0.1.0/24, purpose: null, role: null, stackType: IPV4_IPV6, ipv6AccessType: INTERNAL}
- REGION/subnetworks: {name: outer6, network: global/networks/office, ipCidrRange: 10.0.2.0/24, purpose: null, role: null, stackType: IPV4_IPV6, ipv6AccessType: EXTERNAL}
- REGION/subnetworks: {name: proxies, network: global/networks/shop, ipCidrRange: 10.0.4.0/23, purpose: REGIONAL_MANAGED_PROXY, role: ACTIVE, stackType: null}
- regions/europe-west1/subnetworks: {name: main, network: global/networks/lab, ipCidrRange: 10.0.8.0/24, purpose: null}
- global/firewalls: {name: open, network: global/networks/shop, allowed: [{IPProtocol: tcp}, {IPProtocol: udp, ports: ["53"]}]}
- global/firewalls: {name: shut, direction: EGRESS, denied: [{IPProtocol: all}]}
- REGION/addresses: {name: public, purpose: null, addressType: null, ipVersion: null, networkTier: null}
- REGION/addresses: {name: way-out, purpose: null, addressType: null, ipVersion: null, networkTier: null}
- REGION/addresses: {name: spare, purpose: null}
- REGION/addresses: {name: fixed, addressType: INTERNAL, address: 10.0.0.50, subnetwork: REGION/subnetworks/main, purpose: null, ipVersion: null}
- REGION/addresses: {name: six, purpose: null, ipVersion: IPV6, ipv6EndpointType: VM, subnetwork: REGION/subnetworks/outer6}
- global/addresses: {name: front, purpose: null, addressType: null, ipVersion: null}
- global/addresses: {name: front6, purpose: null, ipVersion: IPV6, addressType: null}
- global/addresses: {name: services, addressType: INTERNAL, purpose: VPC_PEERING, address: 10.128.0.0, prefixLength: 20, network: global/networks/shop}
- REGION/addresses/spare/setLabels: {labels: {team: web}, labelFingerprint: 42WmSpB8rSM=}
- REGION/addresses: {name: by-rule, purpose: null, addressType: null, ipVersion: null, networkTier: null}
- REGION/addresses: {name: other-way, purpose: null, addressType: null, ipVersion: null, networkTier: null}
- REGION/routers: {name: bgp, network: global/networks/office, bgp: {asn: 4200000000},
    interfaces: [{name: one, subnetwork: REGION/subnetworks/outer6, privateIpAddress: 10.0.2.9}],
    bgpPeers: [{name: far, interfaceName: one, peerAsn: 64700, peerIpAddress: 10.0.2.10}],
    nats: [{name: ruled, natIpAllocateOption: MANUAL_ONLY, natIps: [REGION/addresses/other-way], sourceSubnetworkIpRangesToNat: ALL_SUBNETWORKS_ALL_IP_RANGES,
      rules: [{ruleNumber: 0, match: "destination.ip == '192.0.2.1'", action: {sourceNatActiveIps: [REGION/addresses/by-rule]}}]}]}
- REGION/routers: {name: router, network: global/networks/shop, bgp: {asn: 64600}, nats: [
    {name: out, natIpAllocateOption: MANUAL_ONLY, natIps: [REGION/addresses/way-out], sourceSubnetworkIpRangesToNat: LIST_OF_SUBNETWORKS,
     subnetworks: [{name: REGION/subnetworks/main, sourceIpRangesToNat: [ALL_IP_RANGES]}]}]}
- REGION/routers: {name: lab, network: global/networks/lab, nats: [{name: out, natIpAllocateOption: AUTO_ONLY, sourceSubnetworkIpRangesToNat: ALL_SUBNETWORKS_ALL_IP_RANGES}]}

- REGION/resourcePolicies: {name: nightly, snapshotSchedulePolicy: {schedule: {dailySchedule: {daysInCycle: 1, startTime: "04:00"}}}}
- REGION/resourcePolicies: {name: hours, instanceSchedulePolicy: {timeZone: UTC, vmStartSchedule: {schedule: 0 8 * * *}}}
- REGION/resourcePolicies: {name: apart, groupPlacementPolicy: {availabilityDomainCount: 2}}
- REGION/resourcePolicies: {name: weekly, snapshotSchedulePolicy: {retentionPolicy: {maxRetentionDays: 7},
    schedule: {weeklySchedule: {dayOfWeeks: [{day: MONDAY, startTime: "04:00"}]}}}}
- REGION/resourcePolicies: {name: together, diskConsistencyGroupPolicy: {}}
- REGION/resourcePolicies: {name: workload, workloadPolicy: {type: HIGH_AVAILABILITY}}
- zones/europe-west1-b/disks: {name: seed, sizeGb: "10"}
- global/images: {name: golden, family: base, sourceDisk: zones/europe-west1-b/disks/seed}
- global/images: {name: copy, sourceImage: global/images/golden}
- global/images/copy/deprecate: {state: DEPRECATED, replacement: HOME/global/images/golden, deprecated: null, obsolete: null, deleted: null}
- zones/europe-west1-b/disks: {name: clone, sourceDisk: zones/europe-west1-b/disks/seed}
- ZONE/disks: {name: data, sizeGb: "50", type: ZONE/diskTypes/pd-ssd, resourcePolicies: [REGION/resourcePolicies/nightly]}
- ZONE/disks: {name: logs}
- ZONE/disks: {name: root, accessMode: null, sourceImage: global/images/golden}
- REGION/disks: {name: mirrored, sizeGb: "200", replicaZones: [zones/us-central1-a, zones/us-central1-b]}
- ZONE/instances: {name: web, machineType: ZONE/machineTypes/n1-standard-2, resourcePolicies: [REGION/resourcePolicies/hours],
    metadata: {items: [{key: startup-script}, {key: note}]},
    disks: [{boot: true, autoDelete: true, type: null, initializeParams: {sourceImage: DEBIAN}}, {source: ZONE/disks/data, type: null},
      {source: REGION/disks/mirrored, deviceName: mirrored, type: null}],
    networkInterfaces: [{subnetwork: REGION/subnetworks/main, networkIP: <fixed>, accessConfigs: [{natIP: <public>}]}]}
- ZONE/instances: {name: big, machineType: ZONE/machineTypes/n1-standard-4, scheduling: {onHostMaintenance: TERMINATE},
    guestAccelerators: [{acceleratorType: ZONE/acceleratorTypes/nvidia-tesla-t4, acceleratorCount: 1}],
    disks: [{boot: true, source: ZONE/disks/root, type: null, guestOsFeatures: null, diskEncryptionKey: null},
      {type: SCRATCH, autoDelete: true, guestOsFeatures: null, initializeParams: {diskType: ZONE/diskTypes/local-ssd}},
      {type: null, initializeParams: {diskSizeGb: "20"}}],
    networkInterfaces: [{subnetwork: REGION/subnetworks/inner6, stackType: IPV4_IPV6},
      {subnetwork: REGION/subnetworks/outer6, stackType: IPV4_IPV6, ipv6AccessConfigs: [{externalIpv6: <six>}]}]}
- zones/europe-west1-b/instances: {name: stray, machineType: zones/europe-west1-b/machineTypes/e2-micro,
    disks: [{boot: true, type: null, initializeParams: {sourceImage: global/images/golden}}], networkInterfaces: [{network: global/networks/default}]}
- ZONE/instanceGroups: {name: pets, namedPorts: [{name: http, port: 80}]}
- ZONE/instanceGroups/pets/addInstances: {instances: [{instance: ZONE/instances/web}]}
- ZONE/instanceGroups: {name: empty, network: global/networks/office}
- global/routes: {name: by-vm, network: global/networks/shop, destRange: 192.168.0.0/16, nextHopInstance: ZONE/instances/web}
- global/routes: {name: by-ip, network: global/networks/shop, destRange: 192.168.8.0/24, nextHopIp: <fixed>}
- global/routes: {name: by-gateway, network: global/networks/lab, destRange: 192.0.2.0/24, nextHopGateway: global/gateways/default-internet-gateway}

- global/httpHealthChecks: {name: old}
- global/httpsHealthChecks: {name: old}
- global/healthChecks: {name: check, type: HTTP, httpHealthCheck: {}}
- global/healthChecks: {name: tcp, type: TCP, tcpHealthCheck: {}}
- global/healthChecks: {name: grpc, type: GRPC, grpcHealthCheck: {port: 50051}}
- global/healthChecks: {name: ssl, type: SSL, sslHealthCheck: {}}
- global/healthChecks: {name: http2, type: HTTP2, http2HealthCheck: {}}
- global/healthChecks: {name: grpc-tls, type: GRPC_WITH_TLS, grpcTlsHealthCheck: {port: 443}}
- REGION/healthChecks: {name: check, type: HTTPS, httpsHealthCheck: {}}
- global/instanceTemplates: {name: worker, properties: {machineType: e2-small, metadata: {items: [{key: user-data}]},
    disks: [{boot: true, autoDelete: true, type: null, initializeParams: {sourceImage: global/images/family/base}},
      {deviceName: state, autoDelete: true, type: null, initializeParams: {diskSizeGb: "20"}}],
    networkInterfaces: [{subnetwork: REGION/subnetworks/main, networkIP: null}]}}
- global/instanceTemplates: {name: canary, properties: {machineType: n1-standard-1,
    disks: [{boot: true, type: null, initializeParams: {sourceImage: DEBIAN}}], networkInterfaces: [{network: global/networks/lab, networkIP: null}]}}
- global/instanceTemplates: {name: stable, properties: {machineType: n1-standard-1,
    disks: [{boot: true, type: null, initializeParams: {sourceImage: DEBIAN}}], networkInterfaces: [{network: global/networks/lab, networkIP: null}]}}
- REGION/instanceGroupManagers: {name: pool, targetSize: 1, instanceTemplate: global/instanceTemplates/worker, versions: null, targetStoppedSize: null, targetSuspendedSize: null,
    autoHealingPolicies: [{healthCheck: global/healthChecks/check}], updatePolicy: {}}
- REGION/autoscalers: {name: scaler, target: REGION/instanceGroupManagers/pool,
    autoscalingPolicy: {minNumReplicas: 1, maxNumReplicas: 4, scalingSchedules: {work_days: {minRequiredReplicas: 1, schedule: 0 8 * * 1, durationSec: 3600, timeZone: UTC}}}}
- ZONE/instanceGroupManagers: {name: mixed, targetSize: 0, targetStoppedSize: null, targetSuspendedSize: null,
    distributionPolicy: null, updatePolicy: {instanceRedistributionType: null}, versions: [
    {instanceTemplate: global/instanceTemplates/stable, targetSize: null}, {instanceTemplate: global/instanceTemplates/canary, targetSize: {percent: 50}}]}
- ZONE/networkEndpointGroups: {name: pods, networkEndpointType: GCE_VM_IP_PORT, network: global/networks/shop, subnetwork: REGION/subnetworks/main}
- ZONE/networkEndpointGroups/pods/attachNetworkEndpoints: {networkEndpoints: [{instance: web, port: 8080}, {instance: web, port: 8081}]}
- REGION/networkEndpointGroups: {name: run, networkEndpointType: SERVERLESS, cloudRun: {service: hello}}
- REGION/networkEndpointGroups: {name: function, networkEndpointType: SERVERLESS, cloudFunction: {function: hello}}
- REGION/networkEndpointGroups: {name: engine, networkEndpointType: SERVERLESS, appEngine: {}}
- REGION/networkEndpointGroups: {name: api, networkEndpointType: PRIVATE_SERVICE_CONNECT, pscTargetService: us-central1-cloudkms.googleapis.com}
- global/networkEndpointGroups: {name: abroad, networkEndpointType: INTERNET_FQDN_PORT}
- global/networkEndpointGroups/abroad/attachNetworkEndpoints: {networkEndpoints: [{fqdn: origin.example.com, port: 443}]}

- global/securityPolicies: {name: armor, type: null, rules: [
    {priority: 0, action: deny(403), match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: [192.0.2.0/24]}}},
    {priority: 20, action: throttle, match: {expr: {expression: "true"}},
     rateLimitOptions: {conformAction: allow, exceedAction: deny(429), rateLimitThreshold: {count: 10, intervalSec: 60}}},
    {priority: 2147483647, action: allow, match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: ["*"]}}}]}
- global/securityPolicies/armor/setLabels: {labels: {team: web}, labelFingerprint: 42WmSpB8rSM=}
- global/securityPolicies: {name: edge, type: CLOUD_ARMOR_EDGE}
- REGION/securityPolicies: {name: armor, type: CLOUD_ARMOR}
- global/sslPolicies: {name: tls, profile: CUSTOM, customFeatures: [TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256]}
- REGION/sslPolicies: {name: tls}
- global/sslCertificates: {name: managed, type: MANAGED, managed: {domains: [www.example.com]}}
- REGION/sslCertificates: {name: uploaded, certificate: <certificate>, privateKey: <key>}

- global/backendServices: {name: site, protocol: null, loadBalancingScheme: EXTERNAL_MANAGED, healthChecks: [global/healthChecks/check],
    backends: [{group: REGION/instanceGroups/pool}, {group: ZONE/instanceGroups/mixed}]}
- global/backendServices/site/setSecurityPolicy: {securityPolicy: HOME/global/securityPolicies/armor}
- global/backendServices: {name: pods, protocol: null, loadBalancingScheme: EXTERNAL_MANAGED, healthChecks: [global/healthChecks/check],
    backends: [{group: ZONE/networkEndpointGroups/pods, balancingMode: RATE, maxRatePerEndpoint: 10}]}
- global/backendServices: {name: run, protocol: null, loadBalancingScheme: EXTERNAL_MANAGED, backends: [{group: REGION/networkEndpointGroups/run}]}
- global/backendServices: {name: classic, protocol: null, loadBalancingScheme: null, healthChecks: [global/httpHealthChecks/old]}
- global/backendServices: {name: tcp, protocol: TCP, loadBalancingScheme: null, healthChecks: [global/healthChecks/tcp]}
- global/backendBuckets: {name: assets, bucketName: assets, loadBalancingScheme: null}
- global/backendBuckets/assets/setEdgeSecurityPolicy: {securityPolicy: HOME/global/securityPolicies/edge}
- global/urlMaps: {name: site, defaultService: global/backendServices/site, hostRules: [{hosts: [example.com], pathMatcher: paths}, {hosts: ["*"], pathMatcher: routes}],
    pathMatchers: [
      {name: paths, defaultService: global/backendServices/run, pathRules: [{paths: [/static/*], service: global/backendBuckets/assets}]},
      {name: routes, defaultService: global/backendServices/site, routeRules: [{priority: 1, matchRules: [{prefixMatch: /}], routeAction: {
        requestMirrorPolicy: {backendService: global/backendServices/pods},
        weightedBackendServices: [{backendService: global/backendServices/site, weight: 0}, {backendService: global/backendServices/pods, weight: 100}]}}]}],
    tests: [{host: example.com, path: /static/a, service: global/backendBuckets/assets}]}
- global/urlMaps: {name: redirect, defaultUrlRedirect: {httpsRedirect: true}}
- global/targetHttpProxies: {name: redirect, urlMap: global/urlMaps/redirect}
- global/targetHttpsProxies: {name: site, urlMap: global/urlMaps/site, sslCertificates: [global/sslCertificates/managed], sslPolicy: global/sslPolicies/tls}
- global/targetTcpProxies: {name: tcp, service: global/backendServices/tcp}
- global/targetSslProxies: {name: ssl, service: global/backendServices/tcp, sslCertificates: [global/sslCertificates/managed]}
- global/forwardingRules: {name: site, loadBalancingScheme: EXTERNAL_MANAGED, portRange: "443", IPAddress: <front>, target: global/targetHttpsProxies/site}
- global/forwardingRules/site/setLabels: {labels: {team: web}, labelFingerprint: 42WmSpB8rSM=}
- global/forwardingRules: {name: site6, loadBalancingScheme: EXTERNAL_MANAGED, portRange: "443", IPAddress: <front6>, target: global/targetHttpsProxies/site}
- global/forwardingRules: {name: tcp, portRange: "5222", target: global/targetTcpProxies/tcp}

- REGION/backendServices: {name: inner, protocol: TCP, loadBalancingScheme: INTERNAL, healthChecks: [global/healthChecks/tcp],
    backends: [{group: ZONE/instanceGroups/pets, balancingMode: CONNECTION, capacityScaler: null}], port: null, portName: null}
- REGION/forwardingRules: {name: inner, loadBalancingScheme: INTERNAL, IPAddress: 10.0.0.60, ports: ["80"], backendService: REGION/backendServices/inner, subnetwork: REGION/subnetworks/main}
- global/routes: {name: by-its-address, network: global/networks/shop, destRange: 172.17.0.0/16, nextHopIlb: 10.0.0.60}
- global/routes: {name: by-balancer, network: global/networks/shop, destRange: 172.16.0.0/16, nextHopIlb: REGION/forwardingRules/inner}
- REGION/backendServices: {name: outer, protocol: UDP, loadBalancingScheme: EXTERNAL, healthChecks: [REGION/healthChecks/check], port: null, portName: null}
- REGION/forwardingRules: {name: outer, IPProtocol: UDP, allPorts: true, backendService: REGION/backendServices/outer}
- REGION/forwardingRules: {name: outer6, IPProtocol: UDP, ipVersion: IPV6, ports: ["53"], backendService: REGION/backendServices/outer, subnetwork: REGION/subnetworks/outer6}
- global/addresses: {name: apis, addressType: INTERNAL, purpose: PRIVATE_SERVICE_CONNECT, address: 10.250.0.5, network: global/networks/shop}
- global/forwardingRules: {name: apis, target: all-apis, portRange: null, IPAddress: global/addresses/apis, network: global/networks/shop, loadBalancingScheme: null}
- REGION/backendServices: {name: app, protocol: HTTPS, loadBalancingScheme: INTERNAL_MANAGED, healthChecks: [REGION/healthChecks/check]}
- REGION/urlMaps: {name: app, defaultService: REGION/backendServices/app}
- REGION/targetHttpProxies: {name: app, urlMap: REGION/urlMaps/app}
- REGION/targetHttpsProxies: {name: app, urlMap: REGION/urlMaps/app, sslCertificates: [REGION/sslCertificates/uploaded], sslPolicy: REGION/sslPolicies/tls}
- REGION/forwardingRules: {name: app, loadBalancingScheme: INTERNAL_MANAGED, portRange: "443", target: REGION/targetHttpsProxies/app,
    network: global/networks/shop, subnetwork: REGION/subnetworks/main}

- managedZones: {name: public, dnsName: example.com., description: Our domain, visibility: null, dnssecConfig: {state: "on"}}
- managedZones: {name: private, dnsName: corp.example., description: "", visibility: private,
    privateVisibilityConfig: {networks: [{networkUrl: HOME/global/networks/shop}, {networkUrl: HOME/global/networks/default}]}, forwardingConfig: null, peeringConfig: null}
- managedZones: {name: forwarded, dnsName: far.example., description: "", visibility: private, privateVisibilityConfig: {networks: [{networkUrl: HOME/global/networks/shop}]},
    forwardingConfig: {targetNameServers: [{ipv4Address: 192.0.2.53}]}}
- managedZones/public/rrsets: {name: www.example.com., type: A, rrdatas: [<front>]}
- managedZones/public/rrsets: {name: www.example.com., type: AAAA, rrdatas: [<front6>]}
- managedZones/public/rrsets: {name: both.example.com., type: A, rrdatas: [<front>, <public>, 192.0.2.1]}
- managedZones/public/rrsets: {name: "*.example.com.", type: CNAME, rrdatas: [www.example.com.]}
- managedZones/public/rrsets: {name: example.com., type: TXT, rrdatas: ['"v=spf1 -all"', '"two" "pieces"', '"a \"quote\""']}
- managedZones/public/rrsets: {name: example.com., type: CAA, rrdatas: ['0 issue "pki.goog"']}
- managedZones/public/rrsets: {name: sub.example.com., type: NS, rrdatas: [ns.example.net.]}
- managedZones/private/rrsets: {name: db.corp.example., type: A, rrdatas: null,
    routingPolicy: {wrr: {items: [{weight: 0, rrdatas: [10.0.0.7]}, {weight: 1, rrdatas: [10.0.0.8]}]}}}
- managedZones/private/rrsets: {name: near.corp.example., type: A, rrdatas: null, routingPolicy: {geo: {items: [{location: us-central1, rrdatas: [<fixed>]}]}}}
