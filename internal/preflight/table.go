package preflight

import (
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/gce"
)

// A rule lists the permissions that each action takes, with spaces between. A name may leave out its service, or its whole family.
type rule struct {
	// when, if set, are the fields that the rule is about, of which a body must have one. One may be written FIELD=VALUE.
	when string
	// usual puts the update into the role even before a blueprint has the field.
	usual                        bool
	read, create, update, delete string
}

const actAs = "iam.serviceAccounts.actAs"

// plain is what an object takes by Google's conventions.
var plain = rule{read: "get", create: "create", update: "update", delete: "delete"}

// fixed is that for an object which has no method to update it.
var fixed = rule{read: "get", create: "create", delete: "delete"}

func setter(field, permission string) rule { return rule{when: field, update: permission} }
func always(field, permission string) rule { return rule{when: field, update: permission, usual: true} }
func demands(field, permission string) rule {
	return rule{when: field, create: permission, update: permission}
}

var (
	labels = rule{when: "labels", usual: true, create: "setLabels", update: "setLabels"}
	// inNetwork is for what GCP counts as a change to the network's policy.
	inNetwork = rule{create: "networks.updatePolicy", update: "networks.updatePolicy", delete: "networks.updatePolicy"}
	schedules = rule{when: "resourcePolicies", create: "addResourcePolicies", update: "addResourcePolicies removeResourcePolicies"}
	armor     = demands("securityPolicy edgeSecurityPolicy", "setSecurityPolicy")
	internal  = rule{when: "addressType=INTERNAL", create: "createInternal", delete: "deleteInternal"}
	// A global proxy keeps a serving certificate until its successor is issued, which a list of the proxies tells.
	tls      = []rule{always("sslCertificates", "setSslCertificates list"), setter("certificateMap", "setCertificateMap"), setter("sslPolicy", "setSslPolicy")}
	forwards = []rule{plain, labels, always("target", "setTarget"), {when: "target=serviceAttachments", create: "pscCreate", delete: "pscDelete"}}
)

// stopped is a setter for a VM that must be stopped first.
func stopped(field, permission string) rule { return setter(field, permission+" stop start") }

// byFamily has the rules of each collection that a node type makes, whose names were checked against Google's
// references. A key may list several. Any other collection is taken to be plain, as far as it has the methods.
// What a body refers to is not listed: see [needs.refer].
var byFamily = map[string][]rule{
	"compute.instances": {
		plain, labels, schedules, {update: "disks.use"}, // an update sends the whole VM
		{when: "status", usual: true, update: "start stop resume"},
		{when: "tags", usual: true, create: "setTags", update: "setTags"},
		{when: "metadata", usual: true, create: "setMetadata", update: "setMetadata"},
		demands("deletionProtection", "setDeletionProtection"),
		{when: "serviceAccounts", create: "setServiceAccount", update: "setServiceAccount stop start"},
		setter("disks=several disks.source", "attachDisk detachDisk"), setter("disks.autoDelete", "setDiskAutoDelete disks.update"),
		{when: "disks.initializeParams", create: "disks.create", update: "disks.get disks.resize"},
		demands("disks.initializeParams.labels", "disks.setLabels"),
		{when: "networkInterfaces.network networkInterfaces.subnetwork", create: "subnetworks.use", update: "updateNetworkInterface subnetworks.use stop start"},
		{when: "networkInterfaces.accessConfigs networkInterfaces.ipv6AccessConfigs", create: "subnetworks.useExternalIp", update: "addAccessConfig deleteAccessConfig subnetworks.useExternalIp"},
		demands("networkInterfaces.accessConfigs.natIP networkInterfaces.ipv6AccessConfigs.externalIpv6", "addresses.use"),
		setter("networkInterfaces.accessConfigs.natIP", "addresses.list"), // for its tier
		demands("networkInterfaces.networkIP", "addresses.useInternal"),
		demands("networkInterfaces.accessConfigs.securityPolicy", "setSecurityPolicy"),
		setter("networkInterfaces.accessConfigs.setPublicPtr networkInterfaces.accessConfigs.publicPtrDomainName", "updateAccessConfig"),
		stopped("machineType", "setMachineType"), stopped("guestAccelerators", "setMachineResources"), stopped("scheduling", "setScheduling"),
		stopped("minCpuPlatform", "setMinCpuPlatform"), stopped("shieldedInstanceConfig", "updateShieldedInstanceConfig"),
		stopped("displayDevice", "updateDisplayDevice"), setter("shieldedInstanceIntegrityPolicy", "setShieldedInstanceIntegrityPolicy"),
	},
	"compute.disks":             {plain, labels, schedules, always("sizeGb", "resize")},
	"compute.images":            {plain, labels, demands("deprecated", "deprecate"), {when: "content", create: "storage.objects.create storage.objects.get storage.objects.delete"}},
	"compute.snapshots":         {fixed, labels},
	"compute.instanceTemplates": {fixed},
	"compute.instanceGroups":    {plain},
	// The caller of a managed group must be allowed to make its VMs. A template adds what its fields take.
	"compute.instanceGroupManagers": {
		plain, {update: "instances.list", delete: "instanceGroups.delete instances.list"}, always("namedPorts", "instanceGroups.update"),
		demands("instanceTemplate versions", "instances.create instances.setMetadata disks.create subnetworks.use"),
		{when: "instanceTemplate versions", update: "update backendServices.list"},
	},
	"compute.networks":    {plain, always("autoCreateSubnetworks", "switchToCustomMode")},
	"compute.peerings":    {{read: "networks.get", create: "networks.addPeering", update: "networks.updatePeering", delete: "networks.removePeering"}},
	"compute.subnetworks": {plain, {create: "networks.updatePolicy"}, always("ipCidrRange", "expandIpCidrRange"), always("privateIpGoogleAccess", "setPrivateIpGoogleAccess")},
	"compute.firewalls":   {plain, inNetwork},
	"compute.routers":     {plain, inNetwork},
	"compute.routes":      {fixed, {create: "networks.updatePolicy", delete: "networks.updatePolicy"}},

	"compute.addresses compute.globalAddresses": {fixed, labels, internal},
	"compute.forwardingRules":                   append([]rule{demands("IPAddress", "addresses.use"), setter("IPAddress", "addresses.get addresses.list"), {when: "loadBalancingScheme=INTERNAL loadBalancingScheme=INTERNAL_MANAGED", create: "addresses.useInternal"}}, forwards...),
	"compute.globalForwardingRules":             append([]rule{demands("IPAddress", "globalAddresses.use")}, forwards...),

	"compute.backendServices compute.regionBackendServices compute.backendBuckets": {plain, armor},
	"compute.securityPolicies":         {plain, labels},
	"compute.targetHttpProxies":        {plain, always("urlMap", "setUrlMap")},
	"compute.regionTargetHttpProxies":  {fixed, always("urlMap", "setUrlMap")},
	"compute.targetHttpsProxies":       append([]rule{plain, always("urlMap", "setUrlMap"), setter("quicOverride", "setQuicOverride")}, tls...),
	"compute.regionTargetHttpsProxies": {plain, always("urlMap", "setUrlMap"), always("sslCertificates", "setSslCertificates")},
	"compute.targetSslProxies":         append([]rule{fixed, always("service", "setBackendService"), always("proxyHeader", "setProxyHeader")}, tls...),

	`compute.autoscalers compute.healthChecks compute.regionHealthChecks compute.httpHealthChecks compute.httpsHealthChecks compute.urlMaps
	compute.regionUrlMaps compute.sslPolicies compute.regionSslPolicies compute.regionSecurityPolicies compute.targetTcpProxies compute.resourcePolicies`: {plain},
	`compute.sslCertificates compute.regionSslCertificates compute.regionTargetTcpProxies
	compute.networkEndpointGroups compute.regionNetworkEndpointGroups compute.globalNetworkEndpointGroups`: {fixed},

	"dns.managedZones": {
		plain, {update: "managedZoneOperations.get"}, demands("privateVisibilityConfig.networks", "networks.bindPrivateDNSZone"),
		demands("peeringConfig", "networks.targetWithPeeringZone"), demands("privateVisibilityConfig.gkeClusters", "gkeClusters.bindPrivateDNSZone"),
	},
	// A change that replaces a record set takes update, and changes to one zone are sent together.
	"dns.resourceRecordSets": {
		plain, {read: "managedZones.get", create: "changes.create changes.get", update: "changes.create changes.get create delete", delete: "changes.create changes.get"},
		{when: "type=NS type=SOA", create: "update delete", delete: "update create"},
	},

	"iam.roles":                {plain, {when: "deleted", usual: true, update: "undelete"}},
	"iam.serviceAccounts":      {plain},
	"resourcemanager.projects": {plain, setter("parent", "move"), always("state", "undelete")},
	"storage.buckets":          {plain, {delete: "objects.list objects.delete"}},
	"storage.objects":          {plain, {read: "buckets.get", update: "create delete"}},
	"cloudsql.instances":       {plain, setter("rootPassword", "users.update")},
	"cloudsql.databases":       {plain, {read: "instances.get"}},
	"cloudsql.users":           {plain, {read: "instances.get list"}},
	"secretmanager.secrets":    {plain, {when: "value", read: "versions.get versions.access", create: "versions.add", update: "versions.add"}},
	"run.services":             {plain, {create: "operations.get", update: "operations.get", delete: "operations.get"}},
	"cloudkms.cryptoKeys": {
		{read: "get", create: "create keyRings.get keyRings.create", update: "update", delete: "update cryptoKeyVersions.list cryptoKeyVersions.destroy"},
		always("primary", "cryptoKeyVersions.restore cryptoKeyVersions.update"),
	},
	"container.clusters": {plain, {create: "operations.get", update: "operations.get", delete: "operations.get"}},
	"container.nodePools": {
		{read: "clusters.get", create: "clusters.update operations.get", update: "clusters.update operations.get", delete: "clusters.update operations.get"},
	},
	"pubsub.subscriptions": {plain, demands("topic", "topics.attachSubscription")},

	"pubsub.topics logging.sinks logging.exclusions logging.logMetrics": {plain},
	"monitoring.groups monitoring.uptimeCheckConfigs":                   {plain, {create: "list"}},
}

// rulesOf returns a family's rules, or nil.
func rulesOf(family string) []rule { return splitKeys()[family] }

var splitKeys = sync.OnceValue(func() map[string][]rule {
	rules := map[string][]rule{}
	for key, listed := range byFamily {
		for family := range strings.FieldsSeq(key) {
			rules[family] = listed
		}
	}
	return rules
})

func toggles(add, remove string) rule { return rule{read: "get", create: add, delete: remove} }

var (
	grants     = rule{read: "getIamPolicy", create: "setIamPolicy", delete: "setIamPolicy"}
	gkeSetting = toggles("update operations.get", "update operations.get")
	endpoints  = toggles("attachNetworkEndpoints", "detachNetworkEndpoints")
	// balanced is what tells whether a balancer finds a VM healthy, for a heal and a rolling update.
	balanced = "backendServices.list backendServices.get"
)

// byEntry has what an entry takes of its holder, by the relationship's task or the node's module. A grant on any resource is [grants].
var byEntry = map[string]rule{
	gce.AddTag:             toggles("setTags", "setTags"),
	gce.AddExternalIP:      toggles("addAccessConfig deleteAccessConfig subnetworks.useExternalIp addresses.use", "deleteAccessConfig addAccessConfig"),
	gce.RemoveAccessConfig: toggles("deleteAccessConfig", ""),
	gce.AttachDisk:         toggles("attachDisk", "detachDisk"),
	gce.AddBackend:         toggles("update", "update"),
	gce.AddRegionBackend:   toggles("update", "update"),
	gce.AddToGroup:         {read: "get", create: "update", update: balanced, delete: "update"},
	gce.AddEndpoint:        {read: "get", create: endpoints.create + " instances.use", update: balanced, delete: endpoints.delete},

	"compute.instance":                toggles("setMetadata", "setMetadata"),
	"compute.network_endpoint_group":  endpoints,
	"serviceusage.services":           toggles("enable operations.get", ""),
	"container_engine.monitoring":     gkeSetting,
	"container_engine.legacy_abac":    gkeSetting,
	"container_engine.network_policy": gkeSetting,
	"sql.private_access": {
		read:   "services.get compute.networks.get resourcemanager.projects.get",
		create: "services.addPeering operations.get",
		delete: "services.addPeering services.deleteConnection operations.get compute.networks.removePeering",
	},
}

// byModule has the calls of the types that have neither an object nor an entry. An update stands for an operation that is only run by name.
var byModule = map[string]rule{
	"pubsub.message":                    {create: "pubsub.topics.publish"},
	"pubsub.pull_request":               {create: "pubsub.subscriptions.consume"},
	"pubsub.acknowledge":                {create: "pubsub.subscriptions.consume"},
	"monitoring.stackdriver_timeseries": {create: "monitoring.timeSeries.create"},
	"iam.policy_binding":                {read: "resourcemanager.projects.getIamPolicy"}, // even with nothing to grant
	"workflows.resources":               {create: "container.clusters.list"},
	"compute.snapshot": {
		update: "compute.disks.createSnapshot compute.snapshots.create compute.snapshots.get compute.snapshots.delete compute.zoneOperations.get compute.globalOperations.get",
	},
}

// uses has the verb that a reference takes, by the collection that it leads to, where that is not use. With "", it takes none.
var uses = map[string]string{
	"images": "useReadOnly", "family": "useReadOnly", "snapshots": "useReadOnly", "instantSnapshots": "useReadOnly", "machineImages": "useReadOnly",
	"instanceTemplates": "useReadOnly", "healthChecks": "useReadOnly", "httpHealthChecks": "useReadOnly", "httpsHealthChecks": "useReadOnly",
	"sslCertificates": "get",
	"machineTypes":    "", "diskTypes": "", "acceleratorTypes": "", "zones": "", "regions": "", "licenses": "", "gateways": "",
	"serviceAttachments": "", "vpnTunnels": "", "reservations": "", "nodeTemplates": "",
}

// networkByRule are the families whose rules say what their network takes, which is not use.
var networkByRule = strings.Fields("compute.instances compute.instanceTemplates compute.firewalls compute.routes compute.routers compute.subnetworks compute.peerings")

// defaultAccounts are the families whose objects run as the project's default account, if they name none.
var defaultAccounts = strings.Fields("run.services container.clusters container.nodePools")
