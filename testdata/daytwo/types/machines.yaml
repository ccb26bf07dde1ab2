# Rows of TestEveryType in internal/e2e/daytwo, which explains the keys.
Instance:
  object: instance it
  stack:
    network: {is: Network, name: network, auto_subnets: false}
    near: {is: SubNetwork, name: near, subnet: 10.1.0.0/24, links: [contained_in_network network]}
    far: {is: SubNetwork, name: far, subnet: 10.2.0.0/24, links: [contained_in_network network]}
    data: {is: Volume, name: data}
    it:
      is: Instance
      name: it
      image_id: debian-cloud/debian-12
      instance_type: n2-standard-2
      labels: {team: web}
      metadata: {mode: blue}
      tags: [web]
      links: [contained_in_network near]
  created:
    status: RUNNING
    labels.team: web
    metadata.items.key=mode.value: blue
    tags.items.#: 2
    machineType: /n2-standard-2
  updates:
    - {set: {labels: {env: prod}}, expect: {labels.env: prod}}
    - {set: {tags: [web, canary]}, expect: {tags.items.#: 3}}
    - {set: {metadata: {mode: green}}, expect: {metadata.items.key=mode.value: green}}
    - {set: {startup_script: echo hi}, expect: {metadata.items.key=startup-script.value: echo hi}}
    - {set: {additional_settings: {description: front}}, expect: {description: front}, final: true}
    - {set: {can_ip_forward: true}, expect: {canIpForward: true}}
    - {set: {additional_settings: {deletion_protection: true}}, expect: {deletionProtection: true}}
    - {set: {links: [contained_in_network near, depends_on data]}, expect: {disks.1.source: /data}}
    - {set: {external_ip: true}, expect: {networkInterfaces.0.accessConfigs.#: 1}}
    - {set: {boot_disk_size: 30}, expect: {disks.0.diskSizeGb: 30}, final: true}
    - {set: {instance_type: n2-standard-4}, expect: {machineType: /n2-standard-4, status: RUNNING}, stops: true}
    - set: {service_account: web@day-two.iam.gserviceaccount.com}
      expect: {serviceAccounts.0.email: web@day-two.iam.gserviceaccount.com, serviceAccounts.0.scopes.0: /cloud-platform}
      stops: true
    - {set: {additional_settings: {min_cpu_platform: Intel Ice Lake}}, expect: {minCpuPlatform: Intel Ice Lake}, stops: true, final: true}
    - set: {additional_settings: {shielded_instance_config: {enable_secure_boot: true}}}
      expect: {shieldedInstanceConfig.enableSecureBoot: true}
      stops: true
    - set: {additional_settings: {scheduling: {on_host_maintenance: TERMINATE}}}
      expect: {scheduling.onHostMaintenance: TERMINATE}
      stops: true
    - {set: {links: [contained_in_network far, depends_on data]}, expect: {networkInterfaces.0.subnetwork: /far}, stops: true}
  drift:
    - 'POST @/setLabels {"labels": {"team": "db"}, "labelFingerprint": <labelFingerprint>}'
    - 'POST @/setTags {"items": [], "fingerprint": <tags.fingerprint>}'
    - 'POST @/setMetadata {"items": [], "fingerprint": <metadata.fingerprint>}'
    - POST @/stop
  users:
    route: {is: Route, dest_range: 10.9.0.0/16, links: [depends_on it, depends_on network]}
  replacements:
    - {set: {image_id: debian-cloud/debian-11}, expect: {status: RUNNING}}
    - {set: {zone: us-central1-b}, expect: {zone: /us-central1-b}}

Volume:
  object: disk it
  stack:
    it: {is: Volume, name: it, size: 100, additional_settings: {type: hyperdisk-balanced, labels: {team: db}, provisioned_iops: 3000, provisioned_throughput: 140}}
  created: {labels.team: db, type: /hyperdisk-balanced}
  updates:
    - {set: {size: 200}, expect: {sizeGb: 200}, final: true}
    - {set: {additional_settings: {labels: {env: prod}}}, expect: {labels.env: prod}}
    - {set: {additional_settings: {provisioned_iops: 4000}}, expect: {provisionedIops: 4000}}
    - {set: {additional_settings: {provisioned_throughput: 200}}, expect: {provisionedThroughput: 200}}
  drift: ['POST @/setLabels {"labels": {}, "labelFingerprint": <labelFingerprint>}']
  users:
    vm: {is: Instance, image_id: debian-cloud/debian-12, links: [depends_on it]}
  replacements:
    - set: {additional_settings: {type: pd-ssd, provisioned_iops: null, provisioned_throughput: null}}
      expect: {type: /pd-ssd, users.#: 1}

Volume that is regional:
  object: disk it*
  stack:
    it: {is: Volume, name: it, replica_zones: [us-central1-a, us-central1-b], additional_settings: {type: pd-balanced, labels: {team: db}}}
  created: {region: /us-central1, labels.team: db, replicaZones.#: 2}
  updates:
    - {set: {size: 20}, expect: {sizeGb: 20}, final: true, sends: [regionDisks.resize]}
    - {set: {additional_settings: {labels: {env: prod}}}, expect: {labels.env: prod}}
    - stack: {nightly: {is: ResourcePolicy, name: nightly, snapshot_schedule: {schedule: {daily_schedule: {days_in_cycle: 1, start_time: '04:00'}}}}}
      set: {resource_policies: [$nightly.selfLink]}
      expect: {resourcePolicies.0: /nightly}
  drift: ['POST @/setLabels {"labels": {}, "labelFingerprint": <labelFingerprint>}']
  users:
    vm: {is: Instance, image_id: debian-cloud/debian-12, links: [depends_on it]}
  replacements:
    - {set: {replica_zones: [us-central1-a, us-central1-c]}, expect: {replicaZones.1: /us-central1-c, users.#: 1}}
    - {set: {replica_zones: null}, expect: {zone: /us-central1-a, users.#: 1}}

Image:
  object: image it*
  stack:
    it: {is: Image, image_name: it, image_path: first.tar.gz, family: base, additional_settings: {labels: {team: os}}}
  created: {family: base, labels.team: os}
  updates:
    - {set: {additional_settings: {labels: {env: prod}}}, expect: {labels.env: prod}}
    - {set: {family: next}, expect: {family: next}}
    - {set: {additional_settings: {description: golden}}, expect: {description: golden}, final: true}
    - {set: {additional_settings: {deprecated: {state: DEPRECATED}}}, expect: {deprecated.state: DEPRECATED}}
  drift: ['PATCH @ {"family": "other"}']
  users:
    disk: {is: Volume, image: $it.selfLink}
  replacements:
    - set: {image_path: second.tar.gz, additional_settings: {deprecated: {state: DEPRECATED}}}
      expect: {family: base, deprecated.state: DEPRECATED}

InstanceTemplate:
  object: instanceTemplate it*
  stack:
    it: {is: InstanceTemplate, name: it, image_id: debian-cloud/debian-12, instance_type: e2-small}
  created: {properties.machineType: e2-small}
  users:
    group: {is: ManagedInstanceGroup, links: [depends_on it]}
  replacements:
    - {set: {instance_type: e2-medium}, expect: {properties.machineType: e2-medium, name: it-g2}}
    - {set: {labels: {env: prod}}, expect: {properties.labels.env: prod}}

InstanceGroup:
  object: instanceGroup it*
  stack:
    it: {is: InstanceGroup, name: it, named_ports: [{name: http, port: 80}]}
  created: {namedPorts: '[{"name":"http","port":80}]'}
  updates:
    - {set: {named_ports: [{name: http, port: 8080}, {name: admin, port: 9000}]}, expect: {namedPorts.name=http.port: 8080, namedPorts.#: 2}}
  drift: ['POST @/setNamedPorts {"namedPorts": []}']
  users:
    vm: {is: Instance, image_id: debian-cloud/debian-12, links: [instance_connected_to_instance_group it]}
    check: {is: HealthCheck}
    service: {is: BackendService, health_check: $check.selfLink, links: [uses_as_backend it]}
  replacements:
    - {set: {name: it-too}, expect: {size: 1}}

ManagedInstanceGroup:
  object: instanceGroupManager it*
  stack:
    blue: {is: InstanceTemplate, name: blue, image_id: debian-cloud/debian-12}
    green: {is: InstanceTemplate, name: green, image_id: debian-cloud/debian-11}
    check: {is: HealthCheck, name: check, legacy: false}
    it: {is: ManagedInstanceGroup, name: it, size: 1, instance_template: $blue.selfLink}
  created: {targetSize: 1, instanceTemplate: /blue}
  updates:
    - {set: {size: 0}, expect: {targetSize: 0}, shrinks: true}
    - {set: {instance_template: $green.selfLink}, expect: {instanceTemplate: /green}}
    - {set: {named_ports: [{name: http, port: 80}]}, expect: {namedPorts.0.port: 80}}
    - {set: {health_check: $check.selfLink}, expect: {autoHealingPolicies.0.healthCheck: /check}}
    - {set: {additional_settings: {update_policy: {type: PROACTIVE}}}, expect: {updatePolicy.type: PROACTIVE}}
    - {set: {additional_settings: {base_instance_name: worker}}, expect: {baseInstanceName: worker}}
  drift: ['POST @/resize?size=3']
  users:
    service: {is: BackendService, health_check: $check.selfLink, links: [uses_as_backend it]}
  replacements:
    - {set: {region: us-central1}, expect: {region: /us-central1}}

ManagedInstanceGroup with an autoscaler:
  object: autoscaler it*
  stack:
    template: {is: InstanceTemplate, image_id: debian-cloud/debian-12}
    it: {is: ManagedInstanceGroup, name: it, autoscaling: {min_replicas: 1, max_replicas: 3}, links: [depends_on template]}
  created: {autoscalingPolicy.maxNumReplicas: 3}
  updates:
    - {set: {autoscaling: {min_replicas: 2, max_replicas: 5}}, expect: {autoscalingPolicy.minNumReplicas: 2, autoscalingPolicy.maxNumReplicas: 5}}
    - {set: {autoscaling: {cooldown: 120}}, expect: {autoscalingPolicy.coolDownPeriodSec: 120}}
  drift: ['PATCH ~/zones/us-central1-a/autoscalers?autoscaler=it {"name": "it", "autoscalingPolicy": {"maxNumReplicas": 9}}']
  replacements:
    - {set: {name: it-too}, expect: {target: /it-too}}

# A Snapshot makes nothing in an install; TestSnapshots covers its operations.
Snapshot:
  stack:
    data: {is: Volume, name: data}
    it: {is: Snapshot, disk_name: $data.name}
  delete: none

KeyPair:
  stack:
    it: {is: KeyPair, user: ada}
    vm: {is: Instance, image_id: debian-cloud/debian-12, links: [instance_connected_to_keypair it]}
  created: {user: ada}
  updates:
    - {set: {user: grace}, expect: {user: grace}}
  delete: none
  replacements:
    - {set: {use_external_resource: true, private_key_path: first.key}, expect: {user: ada}}

Access:
  stack:
    vm: {is: Instance, name: vm, image_id: debian-cloud/debian-12, external_ip: true}
    it: {is: Access, name: External NAT, interface: nic0, links: [instance_remove_access_config vm]}
  object: instance vm
  created: {networkInterfaces.0.accessConfigs.#: 0}
  drift: ['POST @/addAccessConfig?networkInterface=nic0 {"name": "External NAT", "type": "ONE_TO_ONE_NAT"}']
  delete: none

ExternalIP:
  stack:
    it: {is: ExternalIP}
    vm: {is: Instance, name: vm, image_id: debian-cloud/debian-12, links: [instance_connected_to_ip it]}
  object: instance vm
  created: {networkInterfaces.0.accessConfigs.#: 1}
  delete: none
