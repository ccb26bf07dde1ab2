# An object of every kind beyond Compute Engine and Cloud DNS that is imported as a type of its own.
- global/networks: {name: shop, autoCreateSubnetworks: false}
- REGION/subnetworks: {name: nodes, network: global/networks/shop, ipCidrRange: 10.0.0.0/24}
- iam/v1/~/roles: {roleId: shop.Reader, role: {title: Reader, description: Reads, stage: GA, includedPermissions: [storage.objects.get]}}
- iam/v1/~/roles: {roleId: bare, role: {}}
- iam/v1/~/roles: {roleId: gone, role: {}}
- DELETE iam/v1/~/roles/gone:
- container/v1/~/locations/us-central1-a/clusters:
    cluster: {name: shop, network: shop, subnetwork: nodes, initialNodeCount: 2, nodeConfig: {machineType: e2-small}, resourceLabels: {team: web}}
- container/v1/~/locations/us-central1-a/clusters/shop/nodePools:
    nodePool: {name: workers, initialNodeCount: 1, config: {spot: true, labels: {role: work}}, autoscaling: {enabled: true, maxNodeCount: 3}}
- container/v1/~/locations/us-east1/clusters: {cluster: {name: wide, initialNodeCount: 1, legacyAbac: {enabled: true}, monitoringService: none}}
- PUT pubsub/v1/~/topics/Orders.v2: {labels: {team: web}, messageRetentionDuration: 3600s}
- PUT pubsub/v1/~/topics/dead: {}
- PUT pubsub/v1/~/subscriptions/pulled: {topic: projects/PROJECT/topics/Orders.v2, expirationPolicy: {}, filter: 'attributes:urgent'}
- PUT pubsub/v1/~/subscriptions/pushed:
    topic: projects/PROJECT/topics/Orders.v2
    ackDeadlineSeconds: 30
    pushConfig: {pushEndpoint: 'https://example.com/in'}
    deadLetterPolicy: {deadLetterTopic: projects/PROJECT/topics/dead}
- logging/v2/~/sinks?uniqueWriterIdentity=true: {name: audit, destination: storage.googleapis.com/audit, filter: severity>=ERROR}
- logging/v2/~/exclusions: {name: noise, filter: severity<INFO, disabled: true}
- logging/v2/~/metrics: {name: shop/errors, filter: severity>=ERROR, description: Errors}
- monitoring/v3/~/groups: {displayName: Web, filter: resource.metadata.name=web, isCluster: true}
- monitoring/v3/~/uptimeCheckConfigs:
    {displayName: Front, timeout: 10s, httpCheck: {path: /health, useSsl: true}, monitoredResource: {type: uptime_url, labels: {host: example.com}}}
