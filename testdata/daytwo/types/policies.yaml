# Rows of TestEveryType in internal/e2e/daytwo, which explains the keys.
SecurityPolicy:
  object: securityPolicy it*
  stack:
    it:
      is: SecurityPolicy
      name: it
      rules:
        - &first {priority: 0, action: deny(403), sources: [192.0.2.0/24]}
        - &second {priority: 10, action: deny(403), sources: [198.51.100.0/24]}
  created:
    rules.#: 3
    rules.0.match.config.srcIpRanges: '["192.0.2.0/24"]'
    rules.0.preview: false
    rules.1.action: deny(403)
    rules.1.match.config.srcIpRanges: '["198.51.100.0/24"]'
    rules.2.action: allow
  updates:
    # Neither range may be let in while the two change places.
    - set: {rules: [{<<: *second, priority: 0}, {<<: *first, priority: 10}]}
      expect: {rules.#: 3, rules.0.match.config.srcIpRanges: '["198.51.100.0/24"]'}
      sends: [securityPolicies.addRule, securityPolicies.patchRule, securityPolicies.patchRule, securityPolicies.removeRule]
    - set: {rules: [{<<: *second, priority: 0}, {priority: 20, action: allow, expression: "origin.region_code == 'FR'", description: France}]}
      expect: {rules.#: 3, rules.1.description: France}
      sends: [securityPolicies.addRule, securityPolicies.removeRule]
    - set:
        rules:
          - {priority: 0, action: deny(404), expression: "request.path == '/admin'", preview: true}
          - priority: 20
            action: throttle
            sources: ['*']
            rate_limit_options: {conform_action: allow, exceed_action: deny(429), rate_limit_threshold: {count: 10, interval_sec: 60}}
      expect: {rules.#: 3, rules.0.preview: true, rules.1.description: '', rules.1.rateLimitOptions.rateLimitThreshold.count: 10}
    - {set: {rules: [*first, {<<: *second, priority: 20}]}, expect: {rules.0.match.config.srcIpRanges: '["192.0.2.0/24"]', rules.0.preview: false, rules.1.rateLimitOptions: 'null'}}
    - {set: {default_action: deny(403)}, expect: {rules.2.action: deny(403)}, sends: [securityPolicies.patchRule]}
    - {set: {additional_settings: {labels: {env: prod}}}, expect: {labels.env: prod}}
    - {set: {additional_settings: {advanced_options_config: {log_level: VERBOSE}}}, expect: {advancedOptionsConfig.logLevel: VERBOSE}}
  drift:
    - 'POST @/patchRule?priority=0 {"preview": true}'
    - 'POST @/patchRule?priority=10 {"match": {"expr": {"expression": "false"}}}'
    - 'POST @/patchRule?priority=10 {"action": "redirect", "redirectOptions": {"type": "GOOGLE_RECAPTCHA"}}'
    - POST @/removeRule?priority=0
    - 'POST @/patchRule?priority=2147483647 {"action": "deny(502)"}'
  users:
    service: {is: BackendService, security_policy: $it.selfLink}
  replacements:
    - {set: {name: it-too}, expect: {rules.#: 3}}
    - set: {additional_settings: {type: CLOUD_ARMOR_EDGE}}
      stack: {service: {security_policy: null, additional_settings: {edge_security_policy: $it.selfLink}}}
      expect: {type: CLOUD_ARMOR_EDGE}

SecurityPolicy that is regional:
  object: securityPolicy it*
  stack:
    it: {is: SecurityPolicy, name: it, region: us-central1, rules: [*first]}
  created: {region: /us-central1, rules.#: 2}
  updates:
    - {set: {rules: [*second], default_action: deny(403)}, expect: {rules.0.priority: 10, rules.1.action: deny(403)}}
    - {set: {additional_settings: {description: ours}}, expect: {description: ours}, final: true}
  drift: ['POST @/removeRule?priority=0']
  users:
    service: {is: RegionBackendService, security_policy: $it.name, additional_settings: {load_balancing_scheme: EXTERNAL_MANAGED}}
  replacements:
    - {set: {name: it-too}, expect: {rules.#: 2}}

BackendService with a security policy:
  object: backendService it*
  stack:
    blue: {is: SecurityPolicy, name: blue}
    green: {is: SecurityPolicy, name: green}
    it: {is: BackendService, name: it, security_policy: $blue.selfLink}
  created: {securityPolicy: /blue}
  updates:
    - {set: {security_policy: $green.selfLink}, expect: {securityPolicy: /green}, sends: [backendServices.setSecurityPolicy]}
    - set: {security_policy: null}
      stack: {green: null}
      expect: {securityPolicy: 'null'}
      sends: [backendServices.setSecurityPolicy, securityPolicies.delete]
  drift: ['POST @/setSecurityPolicy {}', 'POST @/setSecurityPolicy {"securityPolicy": "global/securityPolicies/green"}']
  users:
    map: {is: UrlMap, default_service: $it.selfLink}
  replacements:
    - {set: {name: it-too}, expect: {securityPolicy: /blue}}

SslPolicy:
  object: sslPolicy it*
  stack:
    it: {is: SslPolicy, name: it}
  created: {profile: COMPATIBLE, minTlsVersion: TLS_1_0}
  updates: &tighter
    - {set: {profile: RESTRICTED, min_tls_version: TLS_1_3}, expect: {profile: RESTRICTED, minTlsVersion: TLS_1_3}}
    - set: {profile: CUSTOM, min_tls_version: TLS_1_2, custom_features: [TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384]}
      expect: {profile: CUSTOM, customFeatures.#: 1}
  drift: &customised
    - 'PATCH @ {"minTlsVersion": "TLS_1_1", "fingerprint": <fingerprint>}'
    - 'PATCH @ {"profile": "CUSTOM", "customFeatures": ["TLS_RSA_WITH_3DES_EDE_CBC_SHA"], "fingerprint": <fingerprint>}'
  users:
    map: {is: UrlMap, additional_settings: {default_url_redirect: {https_redirect: true}}}
    certificate: {is: SslCertificate, domains: [example.com]}
    proxy: {is: TargetProxy, target_proxy_type: https, url_map: $map.selfLink, ssl_certificate: $certificate.selfLink, ssl_policy: $it.selfLink}
  replacements:
    - {set: {additional_settings: {description: new}}, expect: {name: it-g2}}

SslPolicy that is regional:
  object: sslPolicy it*
  stack:
    it: {is: SslPolicy, name: it, region: us-central1}
  created: {profile: COMPATIBLE, minTlsVersion: TLS_1_0, region: /us-central1}
  updates: *tighter
  drift: *customised
  replacements:
    - {set: {region: null}, expect: {region: 'null'}}

ResourcePolicy:
  object: resourcePolicy it*
  stack:
    it: &nightly {is: ResourcePolicy, name: it, snapshot_schedule: {schedule: {daily_schedule: {days_in_cycle: 1, start_time: '04:00'}}}}
  created: {snapshotSchedulePolicy.schedule.dailySchedule.startTime: '04:00'}
  updates:
    - {set: {snapshot_schedule: {retention_policy: {max_retention_days: 7}}}, expect: {snapshotSchedulePolicy.retentionPolicy.maxRetentionDays: 7}}
    - set: {snapshot_schedule: {schedule: {daily_schedule: null, weekly_schedule: {day_of_weeks: [{day: MONDAY, start_time: '08:00'}]}}}}
      expect: {snapshotSchedulePolicy.schedule.dailySchedule.startTime: 'null', snapshotSchedulePolicy.schedule.weeklySchedule.dayOfWeeks.0.day: MONDAY}
  drift:
    - 'PATCH @?updateMask=snapshotSchedulePolicy {"snapshotSchedulePolicy": {"schedule": {"hourlySchedule": {"hoursInCycle": 4, "startTime": "00:00"}}}}'
  users:
    disk: {is: Volume, resource_policies: [$it.selfLink]}
  replacements:
    - {set: {name: it-too}, expect: {name: it-too}}

ResourcePolicy for VMs:
  object: resourcePolicy it*
  stack:
    it: &evening {is: ResourcePolicy, name: it, instance_schedule: {time_zone: UTC, vm_stop_schedule: {schedule: 0 19 * * *}}}
  created: {instanceSchedulePolicy.timeZone: UTC}
  updates:
    - {set: {instance_schedule: {vm_start_schedule: {schedule: 0 7 * * *}}}, expect: {instanceSchedulePolicy.vmStartSchedule.schedule: 0 7 * * *}}
  drift:
    - 'PATCH @?updateMask=instanceSchedulePolicy {"instanceSchedulePolicy": {"timeZone": "Asia/Tokyo", "vmStopSchedule": {"schedule": "0 1 * * *"}}}'
  users:
    vm: {is: Instance, image_id: debian-cloud/debian-12, resource_policies: [$it.name]}
  replacements:
    - {set: {name: it-too}, expect: {name: it-too}}
    - set: {<<: *nightly, name: it-too, instance_schedule: null}
      stack: {vm: {resource_policies: null}}
      expect: {instanceSchedulePolicy: 'null'}

Volume with a schedule:
  object: disk it
  stack:
    blue: {<<: *nightly, name: blue}
    green: {<<: *nightly, name: green}
    it: {is: Volume, name: it, resource_policies: [$blue.selfLink]}
  created: &blue {resourcePolicies.#: 1, resourcePolicies.0: /blue}
  updates:
    - {set: {resource_policies: [$green.name]}, expect: {resourcePolicies.0: /green}, sends: [disks.removeResourcePolicies, disks.addResourcePolicies]}
    - &renamed {stack: {green: {name: lime}}, expect: {resourcePolicies.0: /lime}}
    - &dropped {set: {resource_policies: null}, stack: {green: null}, expect: {resourcePolicies.#: 0}}
  drift: &detached ['POST @/removeResourcePolicies {"resourcePolicies": <resourcePolicies>}']

Instance with a schedule:
  object: instance it
  stack:
    blue: {<<: *evening, name: blue}
    green: {<<: *evening, name: green}
    it: {is: Instance, name: it, image_id: debian-cloud/debian-12, resource_policies: [$blue.selfLink]}
  created: *blue
  updates:
    - {set: {resource_policies: [$green.name]}, expect: {resourcePolicies.0: /green}, sends: [instances.removeResourcePolicies, instances.addResourcePolicies]}
    - *renamed
    - *dropped
  drift: *detached
