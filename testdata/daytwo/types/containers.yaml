# Rows of TestEveryType in internal/e2e/daytwo, which explains the keys.
CloudRunService:
  object: run#service projects/*/*/*/services/it*
  stack:
    it: {is: CloudRunService, name: it, image: example/one, env: {MODE: fast}}
  created: {template.containers.0.image: example/one, terminalCondition.state: CONDITION_SUCCEEDED}
  updates:
    - {set: {image: example/two, env: {COLOUR: red}}, expect: {template.containers.0.image: example/two, template.containers.0.env.#: 2}}
    - {set: {cpu: 2, memory: 1Gi, port: 9000}, expect: {template.containers.0.resources.limits.memory: 1Gi, template.containers.0.ports.0.containerPort: 9000}}
    - {set: {min_instances: 1, ingress: internal}, expect: {template.scaling.minInstanceCount: 1, ingress: INGRESS_TRAFFIC_INTERNAL_ONLY}}
    - {set: {public: true}, sends: [projects.locations.services.setIamPolicy]}
  drift: ['PATCH @ {"template": {"containers": [{"image": "example/other"}]}}']
  users:
    endpoints: {is: NetworkEndpointGroup, cloud_run_service: $it.name}
    backend: {is: BackendService, links: [uses_as_backend endpoints]}
  replacements:
    - {set: {name: it-too}, expect: {name: /it-too}}

KubernetesCluster:
  object: container#cluster it
  stack:
    it: {is: KubernetesCluster, name: it, labels: {team: web}, additional_settings: {node_config: {machine_type: e2-small}}}
  created: {resourceLabels.team: web, currentNodeCount: 1}
  updates:
    - {set: {labels: {env: prod}}, expect: {resourceLabels.env: prod}}
    - {set: {additional_settings: {initial_node_count: 3}}, expect: {currentNodeCount: 3}, sends: [projects.locations.clusters.nodePools.setSize]}
    - {set: {additional_settings: {node_config: {machine_type: e2-medium}}}, expect: {nodePools.0.config.machineType: e2-medium}, outage: true}
    - set: {additional_settings: {vertical_pod_autoscaling: {enabled: true}, legacy_abac: {enabled: true}}}
      expect: {verticalPodAutoscaling.enabled: true, legacyAbac.enabled: true}
    - {set: {additional_settings: {logging_service: none}}, expect: {loggingService: none}}
    - {set: {additional_settings: {release_channel: {channel: STABLE}}}, expect: {releaseChannel.channel: STABLE}, final: true}
  drift: ['POST /container/v1/projects/day-two/locations/us-central1-a/clusters/it:setResourceLabels {"resourceLabels": {}}']
  users:
    pool: {is: KubernetesNodePool, links: [contained_in it]}
    abac: {is: KubernetesClusterlegacyAbac, enabled: true, cluster_id: $it.name}
  replacements:
    - {set: {additional_settings: {cluster_ipv4_cidr: 10.64.0.0/14}}, expect: {clusterIpv4Cidr: 10.64.0.0/14, legacyAbac.enabled: true}, asked: true}

KubernetesCluster with its own pools:
  object: container#cluster it
  stack:
    it: {is: KubernetesCluster, name: it, location: us-central1, additional_settings: {node_pools: [{name: main, initial_node_count: 1}]}}
    more: {is: KubernetesNodePool, name: more, links: [contained_in it]}
  created: {currentNodeCount: 3}
  updates:
    - set: {additional_settings: {node_pools: [{name: main, initial_node_count: 2, autoscaling: {enabled: true, max_node_count: 4}}]}}
      expect: {currentNodeCount: 6, nodePools.0.autoscaling.maxNodeCount: 4}
  delete: none

KubernetesNodePool:
  object: container#nodePool it*
  stack:
    cluster: &cluster {is: KubernetesCluster, name: cluster}
    it: {is: KubernetesNodePool, name: it, additional_settings: {config: {machine_type: e2-small, labels: {team: web}}}, links: [contained_in cluster]}
  created: {config.machineType: e2-small, config.labels.team: web}
  updates:
    - {set: {additional_settings: {autoscaling: {enabled: true, max_node_count: 3}}}, expect: {autoscaling.maxNodeCount: 3}}
    - {set: {additional_settings: {config: {labels: {env: prod}, tags: [web]}}}, expect: {config.labels.env: prod, config.tags.#: 1}}
    - {set: {additional_settings: {config: {machine_type: e2-medium}}}, expect: {config.machineType: e2-medium}, outage: true}
  drift: ['PUT /container/v1/projects/day-two/locations/us-central1-a/clusters/cluster/nodePools/it {"labels": {"labels": {"team": "db"}}}']
  replacements:
    - {set: {name: it-too}, expect: {name: it-too}}
    - {set: {additional_settings: {config: {spot: true}}}, expect: {config.spot: true}}

KubernetesClusterMonitoring:
  object: container#cluster cluster
  stack:
    cluster: *cluster
    it: {is: KubernetesClusterMonitoring, links: [depends_on cluster]}
  created: {monitoringService: none}
  updates:
    - {set: {monitoring_service: monitoring.googleapis.com}, expect: {monitoringService: monitoring.googleapis.com/kubernetes}}
  drift: ['POST /container/v1/projects/day-two/locations/us-central1-a/clusters/cluster:setMonitoring {"monitoringService": "monitoring.googleapis.com/kubernetes"}']

KubernetesClusterlegacyAbac:
  object: container#cluster cluster
  stack:
    cluster: *cluster
    it: {is: KubernetesClusterlegacyAbac, enabled: true, links: [depends_on cluster]}
  created: {legacyAbac.enabled: true}
  updates:
    - {set: {enabled: false}, expect: {legacyAbac: '{}'}}
  drift: ['POST /container/v1/projects/day-two/locations/us-central1-a/clusters/cluster:setLegacyAbac {}']
  delete: none

KubernetesClusterNetworkPolicy:
  object: container#cluster cluster
  stack:
    cluster: *cluster
    it: {is: KubernetesClusterNetworkPolicy, network_policy_config: {enabled: true, provider: CALICO}, links: [depends_on cluster]}
  created: {networkPolicy.enabled: true}
  updates:
    - {set: {network_policy_config: {enabled: false}}, expect: {addonsConfig.networkPolicyConfig.disabled: true}, outage: true}
  drift: ['POST /container/v1/projects/day-two/locations/us-central1-a/clusters/cluster:setNetworkPolicy {"networkPolicy": {}}']
  delete: none

Gcp:
  stack:
    cluster: *cluster
    it: {is: Gcp, zones: [us-east1-b], links: [depends_on cluster]}
  created: {resources: '{}'}
  updates:
    - {set: {zones: []}, expect: {resources.us-east1-b: 'null'}}
  delete: none
