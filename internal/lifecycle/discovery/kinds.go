package discovery

import (
	"context"
)

// kind says how to find the objects of one node type, and how to write them.
type kind struct {
	nodeType string
	// task makes such an object.
	task string
	// list is the collection's path within the project, and regional, if set,
	// says which of its objects are of this kind.
	list     string
	regional *bool
	// children reads what belongs to each object found so far.
	children func(ctx context.Context, s *survey, k *kind, parent *node) error

	describe func(d *describer)
	// settings are the fields worth keeping that no property has, and defaults
	// the values that the server gives them in this kind alone.
	settings []string
	defaults object
}

// kinds lists the types so that each comes after those that it can stand on.
func kinds() []*kind {
	regional, global := new(true), new(false)
	probe := []string{"checkIntervalSec", "timeoutSec", "healthyThreshold", "unhealthyThreshold", "host", "logConfig"}
	probeDefaults := object{"timeoutSec": 5}
	service := []string{
		"loadBalancingScheme", "portName", "timeoutSec", "sessionAffinity", "affinityCookieTtlSec", "enableCDN", "cdnPolicy",
		"connectionDraining", "logConfig", "localityLbPolicy", "customRequestHeaders", "customResponseHeaders",
	}
	serviceDefaults := object{
		"timeoutSec": 30, "portName": "http", "connectionDraining.drainingTimeoutSec": 300, "logConfig.optionalMode": "EXCLUDE_ALL_OPTIONAL",
		"backends.capacityScaler": 1, "backends.balancingMode": "UTILIZATION", "backends.maxUtilization": 0.8,
	}
	proxy := []string{"sslPolicy", "proxyHeader", "quicOverride", "certificateMap"}
	address := []string{"address", "addressType", "subnetwork", "network", "purpose", "prefixLength", "ipVersion", "networkTier", "labels"}
	rule := []string{"IPProtocol", "allPorts", "allowGlobalAccess", "networkTier", "labels"}
	machineDefaults := object{"scheduling.onHostMaintenance": "MIGRATE", "scheduling.automaticRestart": true, "scheduling.provisioningModel": "STANDARD"}
	return []*kind{
		{nodeType: "Network", task: "compute.network.create", list: "global/networks", describe: network, settings: []string{"mtu", "routingConfig"},
			defaults: object{"routingConfig.bgpBestPathSelectionMode": "LEGACY"}},
		{nodeType: "VPCNetworkPeering", task: "compute.network.add_peering", children: readPeerings, describe: peering,
			settings: []string{"importCustomRoutes", "exportCustomRoutes"}},
		{nodeType: "SubNetwork", task: "compute.subnetwork.create", list: "aggregated/subnetworks", describe: subnetwork,
			settings: []string{"privateIpGoogleAccess", "secondaryIpRanges", "purpose", "role", "stackType", "ipv6AccessType"}},
		{nodeType: "FirewallRule", task: "compute.firewall.create", list: "global/firewalls", describe: firewall,
			settings: []string{"sourceServiceAccounts", "targetServiceAccounts", "logConfig"}},
		{nodeType: "GlobalAddress", task: "compute.address.create", list: "aggregated/addresses", regional: global, describe: reserved, settings: address},
		{nodeType: "Address", task: "compute.address.create", list: "aggregated/addresses", regional: regional, describe: reserved, settings: address},
		{nodeType: "Router", task: "compute.router.create", list: "aggregated/routers", describe: router,
			defaults: object{"nats.type": "PUBLIC", "nats.endpointTypes": "ENDPOINT_TYPE_VM", "nats.autoNetworkTier": "PREMIUM"}},
		{nodeType: "Image", task: "compute.image.create", list: "global/images", describe: image, settings: []string{"labels"}},
		{nodeType: "Volume", task: "compute.disk.create", list: "aggregated/disks", regional: global, describe: volume, settings: []string{"labels", "sourceSnapshot"}},
		{nodeType: "InstanceGroup", task: "compute.instance_group.create", list: "aggregated/instanceGroups", describe: instanceGroup},
		{nodeType: "Instance", task: "compute.instance.create", list: "aggregated/instances", children: readMembers, describe: instance,
			settings: []string{"deletionProtection", "minCpuPlatform", "hostname", "guestAccelerators"}, defaults: machineDefaults},
		{nodeType: "Route", task: "compute.route.create", list: "global/routes", describe: route},
		{nodeType: "HealthCheck", task: "compute.health_check.create", list: "global/httpHealthChecks", describe: healthCheck, settings: probe, defaults: probeDefaults},
		{nodeType: "HealthCheck", task: "compute.health_check.create", list: "global/httpsHealthChecks", describe: healthCheck, settings: probe, defaults: probeDefaults},
		{nodeType: "HealthCheck", task: "compute.health_check.create", list: "global/healthChecks", describe: healthCheck, settings: probe, defaults: probeDefaults},
		{nodeType: "InstanceTemplate", task: "compute.instance_template.create", list: "global/instanceTemplates", describe: template, defaults: machineDefaults},
		{list: "aggregated/autoscalers"},
		{nodeType: "ManagedInstanceGroup", task: "compute.managed_instance_group.create", list: "aggregated/instanceGroupManagers", describe: managedGroup},
		{nodeType: "BackendService", task: "compute.backend_service.create", list: "aggregated/backendServices", regional: global,
			describe: backendService, settings: service, defaults: serviceDefaults},
		{nodeType: "RegionBackendService", task: "compute.region_backend_service.create", list: "aggregated/backendServices", regional: regional,
			describe: backendService, settings: service, defaults: serviceDefaults},
		{nodeType: "UrlMap", task: "compute.url_map.create", list: "global/urlMaps", describe: urlMap,
			settings: []string{"hostRules", "pathMatchers", "defaultUrlRedirect", "defaultRouteAction", "headerAction"}},
		{nodeType: "SslCertificate", task: "compute.ssl_certificate.create", list: "global/sslCertificates", describe: certificate},
		{nodeType: "TargetProxy", task: "compute.target_proxy.create", list: "global/targetHttpProxies", describe: targetProxy, settings: proxy},
		{nodeType: "TargetProxy", task: "compute.target_proxy.create", list: "global/targetHttpsProxies", describe: targetProxy, settings: proxy},
		{nodeType: "TargetProxy", task: "compute.target_proxy.create", list: "global/targetTcpProxies", describe: targetProxy, settings: proxy},
		{nodeType: "TargetProxy", task: "compute.target_proxy.create", list: "global/targetSslProxies", describe: targetProxy, settings: proxy},
		{nodeType: "GlobalForwardingRule", task: "compute.global_forwarding_rule.create", list: "global/forwardingRules", describe: forwardingRule, settings: rule},
		{nodeType: "ForwardingRule", task: "compute.forwarding_rule.create", list: "aggregated/forwardingRules", regional: regional, describe: forwardingRule, settings: rule},
		{nodeType: "DNSZone", task: "dns.dns.create", list: "managedZones", describe: dnsZone, settings: []string{"labels", "forwardingConfig", "peeringConfig"}},
		{nodeType: "DNSRecord", task: "dns.record.create", children: readRecords, describe: dnsRecord, settings: []string{"routingPolicy"}},
	}
}
