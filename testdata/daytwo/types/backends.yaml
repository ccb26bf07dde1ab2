# Rows of TestEveryType in internal/e2e/daytwo, which explains the keys.
NetworkEndpointGroup:
  object: networkEndpointGroup it*
  stack:
    listed: {is: Instance, name: listed, image_id: debian-cloud/debian-12}
    it: {is: NetworkEndpointGroup, name: it, default_port: 80, endpoints: [{instance: $listed.name}]}
  created: {size: 1, defaultPort: 80}
  updates:
    - {set: {endpoints: [{instance: $listed.name}, {instance: $listed.name, port: 81}]}, expect: {size: 2}, sends: [networkEndpointGroups.attachNetworkEndpoints]}
    - {set: {endpoints: [{instance: $listed.name, port: 81}]}, expect: {size: 1}, sends: [networkEndpointGroups.detachNetworkEndpoints]}
    - {set: {endpoints: [{instance: $listed.name, port: 81}, {instance: $listed.name}]}, expect: {size: 2}}
    # The endpoint with the default port is another one, and must stay.
    - {set: {endpoints: [{instance: $listed.name, port: 80}]}, expect: {size: 1}}
    - {stack: {listed: {image_id: debian-cloud/debian-11}}, expect: {size: 1}, final: true}
  drift: ['POST @/detachNetworkEndpoints {"networkEndpoints": [{"instance": "listed", "port": 80}]}']
  users:
    vm: {is: Instance, image_id: debian-cloud/debian-12, links: [instance_connected_to_endpoint_group it]}
    check: {is: HealthCheck, legacy: false}
    service: {is: BackendService, health_check: $check.selfLink, links: [uses_as_backend it]}
  replacements:
    - {set: {default_port: 8080}, expect: {name: it-g2, size: 2}}
    - {set: {name: it-too}, expect: {size: 2}}

NetworkEndpointGroup that is serverless:
  object: networkEndpointGroup it*
  stack:
    it: {is: NetworkEndpointGroup, name: it, cloud_run_service: blue}
  created: {cloudRun.service: blue}
  users:
    service: {is: BackendService, links: [uses_as_backend it]}
  replacements:
    - {set: {cloud_run_service: green}, expect: {cloudRun.service: green}}
    - {set: {region: us-east1}, expect: {region: /us-east1}}

NetworkEndpointGroup on the internet:
  object: networkEndpointGroup it*
  stack:
    it: {is: NetworkEndpointGroup, name: it, endpoint_type: INTERNET_FQDN_PORT, endpoints: [{fqdn: a.example.com, port: 443}]}
  created: {size: 1}
  updates:
    - set: {endpoints: [{fqdn: b.example.com, port: 443}]}
      expect: {size: 1}
      sends: [globalNetworkEndpointGroups.detachNetworkEndpoints, globalNetworkEndpointGroups.attachNetworkEndpoints]
  drift: ['POST @/detachNetworkEndpoints {"networkEndpoints": [{"fqdn": "a.example.com", "port": 443}]}']
  users:
    service: {is: BackendService, protocol: HTTPS, links: [uses_as_backend it]}
  replacements:
    - {set: {endpoint_type: INTERNET_IP_PORT, endpoints: [{ip_address: 192.0.2.1, port: 443}]}, expect: {size: 1}}

Instance in an endpoint group:
  object: networkEndpointGroup group
  stack:
    group: {is: NetworkEndpointGroup, name: group, default_port: 80}
    it: {is: Instance, name: it, image_id: debian-cloud/debian-12, links: [instance_connected_to_endpoint_group group]}
  created: {size: 1}
  updates:
    - set: {links: [{type: cloudify.relationships.gcp.instance_connected_to_endpoint_group, target: group, properties: {port: 81}}]}
      expect: {size: 1}
      sends: [networkEndpointGroups.detachNetworkEndpoints, networkEndpointGroups.attachNetworkEndpoints]
    - {set: {links: []}, expect: {size: 0}}
  drift: ['POST @/detachNetworkEndpoints {"networkEndpoints": [{"instance": "it", "port": 80}]}']
  delete: DELETE ~/zones/us-central1-a/instances/it

BackendBucket:
  object: backendBucket it*
  stack:
    edge: {is: SecurityPolicy, name: edge, additional_settings: {type: CLOUD_ARMOR_EDGE}}
    it: {is: BackendBucket, name: it, bucket: blue}
  created: {bucketName: blue, enableCdn: false}
  updates:
    - {set: {bucket: green}, expect: {bucketName: green}}
    - {set: {cdn: true, additional_settings: {cdn_policy: {default_ttl: 60}}}, expect: {enableCdn: true, cdnPolicy.defaultTtl: 60}}
    - {set: {security_policy: $edge.selfLink}, expect: {edgeSecurityPolicy: /edge}, sends: [backendBuckets.setEdgeSecurityPolicy]}
  drift: ['PATCH @ {"bucketName": "other"}', 'PATCH @ {"enableCdn": true}']
  users:
    map: {is: UrlMap, default_service: $it.selfLink}
  replacements:
    - {set: {name: it-too, security_policy: $edge.name}, expect: {edgeSecurityPolicy: /edge}}
