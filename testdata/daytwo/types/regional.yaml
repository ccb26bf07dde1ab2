# Rows of TestEveryType in internal/e2e/daytwo, which explains the keys. These are the pieces of a regional load balancer.
HealthCheck that is regional:
  object: healthCheck it*
  stack:
    it: {is: HealthCheck, name: it, region: us-central1}
  created: {httpHealthCheck.port: 80, region: /us-central1}
  updates:
    - {set: {port: 8080, request_path: /ready}, expect: {httpHealthCheck.port: 8080}}
  drift: ['PATCH @ {"httpHealthCheck": {"port": 81}}']
  users:
    service: {is: RegionBackendService, health_check: $it.selfLink, additional_settings: &managed {load_balancing_scheme: INTERNAL_MANAGED}}
  replacements:
    - {set: {name: it-too}, expect: {name: it-too}}

UrlMap that is regional:
  object: urlMap it*
  stack:
    blue: {is: RegionBackendService, name: blue, additional_settings: *managed}
    green: {is: RegionBackendService, name: green, additional_settings: *managed}
    it: {is: UrlMap, name: it, region: us-central1, default_service: $blue.selfLink}
  created: {defaultService: /blue, region: /us-central1}
  updates:
    - {set: {default_service: $green.name}, expect: {defaultService: /green}}
  drift: ['PATCH @ {"defaultService": "regions/us-central1/backendServices/green", "fingerprint": <fingerprint>}']
  users:
    proxy: {is: TargetProxy, region: us-central1, url_map: $it.selfLink}
  replacements:
    - {set: {name: it-too}, expect: {defaultService: /blue}}

SslCertificate that is regional:
  object: sslCertificate it*
  stack:
    it: &certificate {is: SslCertificate, name: it, region: us-central1, certificate: {type: file, data: first.crt}, private_key: {type: file, data: first.key}}
  created: {region: /us-central1}
  users:
    map: &redirect {is: UrlMap, name: map, region: us-central1, additional_settings: {default_url_redirect: {https_redirect: true}}}
    proxy: {is: TargetProxy, region: us-central1, target_proxy_type: https, url_map: $map.selfLink, ssl_certificate: $it.selfLink}
  replacements:
    - {set: {certificate: {data: second.crt}, private_key: {data: second.key}}, expect: {name: it-g2}}

TargetProxy that is regional:
  object: targetHttpsProxy it*
  stack:
    map: *redirect
    other: {<<: *redirect, name: other}
    first: {<<: *certificate, name: first}
    second: {<<: *certificate, name: second}
    tls: {is: SslPolicy, name: tls, region: us-central1}
    it: {is: TargetProxy, name: it, region: us-central1, target_proxy_type: https, url_map: $map.selfLink, ssl_certificate: $first.selfLink}
  created: {urlMap: /map, sslCertificates.0: /first}
  updates:
    - {set: {url_map: $other.selfLink}, expect: {urlMap: /other}, sends: [regionTargetHttpsProxies.setUrlMap]}
    - {set: {ssl_certificate: $second.selfLink}, expect: {sslCertificates.0: /second}, sends: [regionTargetHttpsProxies.setSslCertificates]}
    - {set: {ssl_policy: $tls.selfLink}, expect: {sslPolicy: /tls}, sends: [regionTargetHttpsProxies.patch]}
  drift: ['POST @/setUrlMap {"urlMap": "regions/us-central1/urlMaps/other"}']
  users:
    network: &network {is: Network, auto_subnets: false}
    proxies: &proxies
      {is: SubNetwork, subnet: 10.2.0.0/23, additional_settings: {purpose: REGIONAL_MANAGED_PROXY, role: ACTIVE}, links: [contained_in_network network]}
    rule: {is: ForwardingRule, scheme: EXTERNAL_MANAGED, port_range: 443, network: $network.selfLink, target_proxy: $it.selfLink, links: [depends_on proxies]}
  replacements:
    - {set: {name: it-too}, expect: {urlMap: /map}}
    - {set: {target_proxy_type: http, ssl_certificate: null}, object: targetHttpProxy it*, expect: {urlMap: /map}}
    - {set: {additional_settings: {description: new}}, expect: {urlMap: /map}}

ForwardingRule of an internal application load balancer:
  object: forwardingRule it
  stack:
    network: *network
    proxies: *proxies
    subnet: {is: SubNetwork, subnet: 10.1.0.0/24, links: [contained_in_network network]}
    map: *redirect
    blue: {is: TargetProxy, name: blue, region: us-central1, url_map: $map.selfLink}
    green: {is: TargetProxy, name: green, region: us-central1, url_map: $map.selfLink}
    it:
      is: ForwardingRule
      name: it
      scheme: INTERNAL_MANAGED
      port_range: 80
      network: $network.selfLink
      subnet: $subnet.selfLink
      target_proxy: $blue.selfLink
      links: [depends_on proxies]
  created: {target: /blue}
  updates:
    - {set: {target_proxy: $green.selfLink}, expect: {target: /green}}
  drift: ['POST @/setTarget {"target": "regions/us-central1/targetHttpProxies/green"}']
  replacements:
    - {set: {additional_settings: {allow_global_access: true}}, expect: {allowGlobalAccess: true}}
    - {stack: {proxies: {subnet: 10.4.0.0/23}}, expect: {target: /blue}}
