package core

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// What a call demands follows Google's references for each method and field. Most methods take the permission of
// their own name, once that is respelt as below.

var (
	permissionServices = map[string]string{"cloudresourcemanager": "resourcemanager", "sqladmin": "cloudsql", "bigtableadmin": "bigtable", "firestore": "datastore"}
	permissionVerbs    = map[string]string{"insert": "create", "patch": "update", "aggregatedList": "list", "wait": "get"}
	// sharedWithZones are the regional collections that have the permissions of the zonal ones.
	sharedWithZones = lazy.Compile(`^region(Disks|Autoscalers|InstanceGroups|InstanceGroupManagers|InstanceTemplates|Commitments|InstantSnapshots|DiskTypes|Zones)$`)
)

// methodDemands are for the methods that take other permissions, or more. The first pattern that fits counts, and $0 is the usual name.
var methodDemands = [][2]string{
	{`compute\.(firewalls|routes)\.(create|update|delete)|compute\.(routers|subnetworks)\.create`, "$0 compute.networks.updatePolicy"},
	{`compute\.instanceGroups\.listInstances`, "compute.instanceGroups.get"},
	{`compute\.instanceGroups\.(addInstances|removeInstances|setNamedPorts)`, "compute.instanceGroups.update"},
	{`compute\.instanceGroupManagers\.create`, "$0 compute.instances.create compute.disks.create compute.subnetworks.use"},
	{`compute\.instanceGroupManagers\.delete`, "$0 compute.instanceGroups.delete"},
	{`compute\.instanceGroupManagers\.list[A-Z]\w+`, "compute.instanceGroupManagers.get"},
	{`compute\.instanceGroupManagers\.(resize|set(InstanceTemplate|TargetPools)|\w+Instances|\w+InstanceConfigs)`, "compute.instanceGroupManagers.update"},
	{`compute\.instances\.addAccessConfig`, "$0 compute.subnetworks.useExternalIp"},
	{`compute\.instances\.setDiskAutoDelete`, "$0 compute.disks.update"},
	{`compute\.instances\.setServiceAccount`, "$0 iam.serviceAccounts.actAs"},
	{`compute\.disks\.createSnapshot`, "$0 compute.snapshots.create"},
	{`compute\.imageFamilyViews\.get`, "compute.images.getFromFamily"},
	{`(compute\.\w+)\.(getHealth|getRule|getRouterStatus|listNetworkEndpoints)`, "${1}.get"},
	{`(compute\.\w+)\.setEdgeSecurityPolicy`, "${1}.setSecurityPolicy"},
	{`(compute\.\w+)\.(addRule|patchRule|removeRule)|(compute\.targetTcpProxies)\.set\w+`, "${1}${3}.update"},
	{`dns\.resourceRecordSets\.(create|update|delete)`, "$0 dns.changes.create"},
	{`container\.operations\.\w+|container\.clusters\.(get|list|create|delete)`, "$0"},
	{`container\.nodePools\.(get|list)`, "container.clusters.get"},
	{`container\.(clusters|nodePools)\.\w+`, "container.clusters.update"},
	{`cloudsql\.operations\.\w+`, "cloudsql.instances.get"},
	{`(accesscontextmanager|aiplatform|apikeys|artifactregistry|bigtable|cloudidentity|dns|resourcemanager|spanner)\.operations\.get`, ""},
	{`bigquery(?:connection|reservation|datapolicy)\.(.+)`, "bigquery.${1}"},
	{`billingbudgets\.(.+)`, "billing.${1}"},
	{`certificatemanager\.certificates\.(\w+)`, "certificatemanager.certs.${1}"},
	{`certificatemanager\.certificate(map\w+)\.(\w+)`, "certificatemanager.cert${1}.${2}"},
	{`cloudbuild\.triggers\.(\w+)`, "cloudbuild.builds.${1}"},
	{`monitoring\.serviceLevelObjectives\.(\w+)`, "monitoring.slos.${1}"},
	{`logging\.metrics\.(\w+)`, "logging.logMetrics.${1}"},
	{`pubsub\.subscriptions\.create`, "$0 pubsub.topics.attachSubscription"},
	{`pubsub\.subscriptions\.(pull|acknowledge|modifyAckDeadline)`, "pubsub.subscriptions.consume"},
	{`run\.services\.(create|update)`, "$0 iam.serviceAccounts.actAs"},
	{`secretmanager\.secrets\.addVersion`, "secretmanager.versions.add"},
	{`servicenetworking\.connections\.list`, "servicenetworking.services.get"},
	{`servicenetworking\.connections\.(create|update)`, "servicenetworking.services.addPeering"},
	{`servicenetworking\.connections\.deleteConnection`, "servicenetworking.services.deleteConnection"},
	{`serviceusage\.services\.batchEnable`, "serviceusage.services.enable"},
}

var methodPatterns = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, entry := range methodDemands {
		patterns = append(patterns, regexp.MustCompile("^(?:"+entry[0]+")$"))
	}
	return patterns
})

// fieldDemands are what a field of a request demands, by the method's usual permission.
var fieldDemands = map[string]map[string]string{
	"compute.instances.create": {
		"disks.initializeParams": "compute.disks.create", "disks.initializeParams.labels": "compute.disks.setLabels",
		"tags.items": "compute.instances.setTags", "labels": "compute.instances.setLabels", "metadata.items": "compute.instances.setMetadata",
		"serviceAccounts": "compute.instances.setServiceAccount iam.serviceAccounts.actAs", "deletionProtection": "compute.instances.setDeletionProtection",
		"networkInterfaces": "compute.subnetworks.use", "networkInterfaces.accessConfigs": "compute.subnetworks.useExternalIp",
		"networkInterfaces.accessConfigs.natIP": "compute.addresses.use",
	},
	"compute.instances.addAccessConfig":    {"natIP": "compute.addresses.use"},
	"compute.instanceTemplates.create":     {"properties.serviceAccounts": "iam.serviceAccounts.actAs"},
	"compute.disks.create":                 {"labels": "compute.disks.setLabels"},
	"compute.images.create":                {"labels": "compute.images.setLabels"},
	"compute.globalForwardingRules.create": {"IPAddress": "compute.globalAddresses.use"},
	"dns.changes.create":                   {"additions": "dns.resourceRecordSets.create", "deletions": "dns.resourceRecordSets.delete"},
	"dns.managedZones.create":              {"privateVisibilityConfig.networks": "dns.networks.bindPrivateDNSZone", "peeringConfig": "dns.networks.targetWithPeeringZone"},
	"container.clusters.create":            {"cluster": "iam.serviceAccounts.actAs"},
	"container.nodePools.create":           {"nodePool": "iam.serviceAccounts.actAs"},
}

func (c *Call) demands() []string {
	api, resource := c.Method.API(), c.Method.Resource()
	resource = resource[strings.LastIndex(resource, ".")+1:]
	if match := sharedWithZones.FindStringSubmatch(resource); match != nil {
		resource = strings.ToLower(match[1][:1]) + match[1][1:]
	}
	if slices.Contains([]string{"certificatemanager", "composer", "datamigration"}, api) || resource == "workerPools" {
		resource = strings.ToLower(resource)
	}
	usual := cmp.Or(permissionServices[api], api) + "." + resource + "." + cmp.Or(permissionVerbs[c.Method.Verb()], c.Method.Verb())
	demands := []string{usual}
	if i := slices.IndexFunc(methodPatterns(), func(pattern *regexp.Regexp) bool { return pattern.MatchString(usual) }); i >= 0 {
		demands = strings.Fields(methodPatterns()[i].ReplaceAllString(usual, methodDemands[i][1]))
	}
	if c.Body["addressType"] == "INTERNAL" && strings.HasSuffix(usual, "ddresses.create") {
		demands = append(demands, usual+"Internal")
	}
	if !c.Mutation {
		return demands
	}
	eachField(c.Body, "", func(field string, value any) {
		demands = append(demands, strings.Fields(fieldDemands[usual][field])...)
		if link, isText := value.(string); isText && api == "compute" {
			demands = append(demands, c.referenceDemands(resource, field, link)...)
		}
	})
	return demands
}

// eachField visits every field that is set, by its path without list positions.
func eachField(value any, field string, visit func(field string, value any)) {
	if items, isList := value.([]any); isList {
		for _, item := range items {
			eachField(item, field, visit)
		}
		return
	}
	members := AsObject(value)
	if value != nil && value != false && value != "" && (members == nil || len(members) > 0 || !strings.HasSuffix(field, "labels")) {
		visit(field, value)
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		eachField(members[name], strings.TrimPrefix(field+"."+name, "."), visit)
	}
}

var (
	reference = lazy.Compile(`(?:^|/)projects/([^/]+)/(global|regions/[^/]+|zones/[^/]+)/(\w+)/\S+$`)
	// notUsed are the fields whose links a request only echoes or quotes.
	notUsed    = lazy.Compile(`(^|\.)(selfLink\w*|users|licenses|description|metadata\.items\.value|instanceGroup)$`)
	onlyCopied = lazy.Compile(`source(Disk|Instance|\w*Image|\w*Snapshot)$`)
	// ownInRegions are the collections whose regional objects have permissions of their own, and ownGlobally those whose global ones do.
	ownInRegions = strings.Fields("backendServices healthChecks networkEndpointGroups securityPolicies sslCertificates sslPolicies targetHttpProxies targetHttpsProxies targetTcpProxies urlMaps")
	ownGlobally  = strings.Fields("addresses networkEndpointGroups")
)

// referenceDemands gives what a link in a request to Compute Engine demands on the resource that it names.
func (c *Call) referenceDemands(from, field, link string) []string {
	match := reference.FindStringSubmatch(link)
	if match == nil || notUsed.MatchString(field) || c.cloud.IsPublicProject(match[1]) || from == "instanceTemplates" || c.Method.Verb() == "removeInstances" {
		return nil
	}
	scope, collection, verb := match[2], match[3], "use"
	switch {
	case strings.HasSuffix(collection, "Types"), slices.Contains([]string{"gateways", "serviceAttachments", "vpnTunnels"}, collection):
		return nil
	case collection == "networks" && !strings.HasSuffix(from, "orwardingRules") && !strings.HasSuffix(from, "ddresses") && !strings.HasSuffix(from, "etworkEndpointGroups"):
		return nil
	case collection == "sslCertificates":
		verb = "get"
	case strings.HasSuffix(collection, "ealthChecks"), collection == "instanceTemplates", onlyCopied.MatchString(field):
		verb = "useReadOnly"
	}
	if scope == "global" && slices.Contains(ownGlobally, collection) {
		collection = "global" + strings.ToUpper(collection[:1]) + collection[1:]
	} else if strings.HasPrefix(scope, "regions/") && slices.Contains(ownInRegions, collection) {
		collection = "region" + strings.ToUpper(collection[:1]) + collection[1:]
	}
	return []string{"compute." + collection + "." + verb}
}
