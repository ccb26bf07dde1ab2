# Rows of TestEveryType in internal/e2e/daytwo, which explains the keys.
HealthCheck:
  object: healthCheck it*
  stack:
    it: {is: HealthCheck, name: it, legacy: false}
  created: {httpHealthCheck.port: 80, type: HTTP}
  updates:
    - {set: {port: 8080}, expect: {httpHealthCheck.port: 8080}}
    - {set: {request_path: /ready}, expect: {httpHealthCheck.requestPath: /ready}}
    - {set: {additional_settings: {check_interval_sec: 20, timeout_sec: 10}}, expect: {checkIntervalSec: 20, timeoutSec: 10}}
    - {set: {health_check_type: tcp, request_path: null}, expect: {type: TCP, tcpHealthCheck.port: 8080}}
  drift: ['PATCH @ {"httpHealthCheck": {"port": 81}}']
  users:
    service: {is: BackendService, health_check: $it.selfLink}
  replacements:
    - {set: {name: it-too}, expect: {name: it-too}}

HealthCheck of the legacy kind:
  object: httpHealthCheck it*
  stack:
    it: {is: HealthCheck, name: it}
  created: {port: 80}
  updates:
    - {set: {port: 8080, request_path: /ready}, expect: {port: 8080, requestPath: /ready}}
  drift: ['PATCH @ {"port": 81}']
  users:
    service: {is: BackendService, health_check: $it.selfLink}
  replacements:
    - {set: {legacy: false}, object: healthCheck it*, expect: {type: HTTP}}

BackendService:
  object: backendService it*
  stack:
    check: {is: HealthCheck, name: check}
    other: {is: HealthCheck, name: other, legacy: false}
    blue: {is: InstanceGroup, name: blue}
    green: {is: InstanceGroup, name: green}
    it: {is: BackendService, name: it, health_check: $check.selfLink, links: [uses_as_backend blue]}
  created: {healthChecks.0: /check, backends.0.group: /blue, protocol: HTTP}
  updates:
    - {set: {health_check: $other.selfLink}, expect: {healthChecks.0: /other}}
    - {set: {protocol: HTTPS}, expect: {protocol: HTTPS}}
    - {set: {additional_settings: {timeout_sec: 90, session_affinity: CLIENT_IP}}, expect: {timeoutSec: 90, sessionAffinity: CLIENT_IP}}
    - {set: {links: [uses_as_backend green]}, expect: {backends.#: 1, backends.0.group: /green}}
  drift:
    - 'PATCH @ {"backends": [], "fingerprint": <fingerprint>}'
    - 'PATCH @ {"protocol": "HTTPS", "fingerprint": <fingerprint>}'
  users:
    map: {is: UrlMap, default_service: $it.selfLink}
  replacements:
    - {set: {name: it-too}, expect: {backends.0.group: /blue}}

RegionBackendService:
  object: backendService it*
  stack:
    check: {is: HealthCheck, name: check, health_check_type: tcp}
    network: {is: Network, use_external_resource: true, resource_id: default}
    blue: {is: InstanceGroup, name: blue}
    green: {is: InstanceGroup, name: green, links: [contained_in_network network]}
    it:
      is: RegionBackendService
      name: it
      protocol: TCP
      health_check: $check.selfLink
      additional_settings: {load_balancing_scheme: INTERNAL}
      links: [uses_as_region_backend blue]
  created: {backends.0.group: /blue, loadBalancingScheme: INTERNAL}
  updates:
    - {set: {additional_settings: {session_affinity: CLIENT_IP}}, expect: {sessionAffinity: CLIENT_IP}}
    - {set: {links: [uses_as_region_backend blue, uses_as_region_backend green]}, expect: {backends.#: 2}}
  drift: ['PATCH @ {"backends": [], "fingerprint": <fingerprint>}']
  users:
    rule: {is: ForwardingRule, scheme: INTERNAL, ports: [80], backend_service: $it.selfLink}
  replacements:
    - {set: {additional_settings: {network: global/networks/default}}, expect: {network: /default, backends.#: 1}}

UrlMap:
  object: urlMap it*
  stack:
    blue: {is: BackendService, name: blue}
    green: {is: BackendService, name: green}
    it: {is: UrlMap, name: it, default_service: $blue.selfLink}
  created: {defaultService: /blue}
  updates:
    - {set: {default_service: $green.selfLink}, expect: {defaultService: /green}}
    - set:
        additional_settings:
          host_rules: [{hosts: [api.example.com], path_matcher: api}]
          path_matchers: [{name: api, default_service: $blue.selfLink}]
      expect: {hostRules.#: 1, pathMatchers.0.defaultService: /blue}
  drift: ['PATCH @ {"defaultService": "global/backendServices/green", "fingerprint": <fingerprint>}']
  users:
    proxy: {is: TargetProxy, url_map: $it.selfLink}
  replacements:
    - {set: {name: it-too}, expect: {defaultService: /blue}}

SslCertificate:
  object: sslCertificate it*
  stack:
    it: {is: SslCertificate, name: it, certificate: {type: file, data: first.crt}, private_key: {type: file, data: first.key}}
  created: {type: SELF_MANAGED}
  users:
    map: &redirect {is: UrlMap, name: map, additional_settings: {default_url_redirect: {https_redirect: true}}}
    proxy: {is: TargetProxy, target_proxy_type: https, url_map: $map.selfLink, ssl_certificate: $it.selfLink}
  replacements:
    - {set: {certificate: {data: second.crt}, private_key: {data: second.key}}, expect: {name: it-g2}}
    - {set: {certificate: null, private_key: null, domains: [example.com]}, expect: {type: MANAGED}, twice: true}

TargetProxy:
  object: targetHttpsProxy it*
  stack:
    map: *redirect
    other: {<<: *redirect, name: other}
    first: {is: SslCertificate, name: first, domains: [a.example.com]}
    second: {is: SslCertificate, name: second, domains: [b.example.com]}
    tls: {is: SslPolicy, name: tls}
    it: {is: TargetProxy, name: it, target_proxy_type: https, url_map: $map.selfLink, ssl_certificate: $first.selfLink}
  created: {urlMap: /map, sslCertificates.0: /first}
  updates:
    - {set: {url_map: $other.selfLink}, expect: {urlMap: /other}}
    - {set: {ssl_certificate: [$second.selfLink, $first.selfLink]}, expect: {sslCertificates.#: 2, sslCertificates.0: /second}}
    - {set: {additional_settings: {quic_override: ENABLE}}, expect: {quicOverride: ENABLE}}
    - {set: {ssl_policy: $tls.selfLink}, expect: {sslPolicy: /tls}, sends: [targetHttpsProxies.setSslPolicy]}
    - {set: {additional_settings: {tls_early_data: STRICT}}, expect: {tlsEarlyData: STRICT}}
  drift: ['POST ~/targetHttpsProxies/it/setUrlMap {"urlMap": "global/urlMaps/other"}']
  users:
    rule: {is: GlobalForwardingRule, port_range: 443, links: [forwarding_rule_connected_to_target_proxy it]}
  replacements:
    - {set: {name: it-too}, expect: {urlMap: /map}}
    - {set: {target_proxy_type: http, ssl_certificate: null}, stack: {rule: {port_range: 80}}, object: targetHttpProxy it*, expect: {urlMap: /map}}

TargetProxy for SSL:
  object: targetSslProxy it*
  stack:
    blue: {is: BackendService, name: blue, protocol: TCP}
    green: {is: BackendService, name: green, protocol: TCP}
    first: {is: SslCertificate, name: first, domains: [a.example.com]}
    second: {is: SslCertificate, name: second, domains: [b.example.com]}
    tls: {is: SslPolicy, name: tls}
    it: {is: TargetProxy, name: it, target_proxy_type: ssl, service: $blue.selfLink, ssl_certificate: $first.selfLink}
  created: {service: /blue}
  updates:
    - {set: {service: $green.selfLink}, expect: {service: /green}}
    - {set: {ssl_certificate: $second.selfLink}, expect: {sslCertificates.0: /second}, twice: true}
    - {set: {ssl_policy: $tls.selfLink}, expect: {sslPolicy: /tls}, sends: [targetSslProxies.setSslPolicy]}
    - {set: {additional_settings: {proxy_header: PROXY_V1}}, expect: {proxyHeader: PROXY_V1}}
  drift: ['POST @/setBackendService {"service": "global/backendServices/green"}']
  replacements:
    - {set: {target_proxy_type: tcp, ssl_certificate: null}, object: targetTcpProxy it*, expect: {service: /blue}}

GlobalForwardingRule:
  object: forwardingRule it
  stack:
    map: *redirect
    blue: {is: TargetProxy, name: blue, url_map: $map.selfLink}
    green: {is: TargetProxy, name: green, url_map: $map.selfLink}
    address: {is: GlobalAddress}
    it: {is: GlobalForwardingRule, name: it, target_proxy: $blue.selfLink, ip_address: $address.selfLink}
  created: {target: /blue, portRange: 80-80}
  updates:
    - {set: {target_proxy: $green.selfLink}, expect: {target: /green}}
    - {set: {additional_settings: {labels: {env: prod}}}, expect: {labels.env: prod}}
  drift: ['POST @/setTarget {"target": "global/targetHttpProxies/green"}']
  replacements:
    - {set: {port_range: 8080}, expect: {portRange: 8080-8080}}

ForwardingRule:
  object: forwardingRule it
  stack:
    check: {is: HealthCheck, health_check_type: tcp}
    service: {is: RegionBackendService, protocol: TCP, health_check: $check.selfLink, additional_settings: {load_balancing_scheme: INTERNAL}}
    it: {is: ForwardingRule, name: it, scheme: INTERNAL, ports: [80], backend_service: $service.selfLink, additional_settings: {labels: {team: web}}}
  created: {ports: '["80"]', labels.team: web}
  updates:
    - {set: {additional_settings: {labels: {env: prod}}}, expect: {labels.env: prod}}
    - {set: {additional_settings: {allow_global_access: true}}, expect: {allowGlobalAccess: true}}
  drift: ['POST @/setLabels {"labels": {}, "labelFingerprint": <labelFingerprint>}']
  replacements:
    - {set: {ports: [80, 443]}, expect: {ports.#: 2}}
