package apikind

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// What the documents do not say, or say wrongly. It comes from their descriptions, and from the Terraform provider's source.

// nameFields hold the name of an object that has no field called name.
var nameFields = map[string]string{"dns/v1/responsePolicies": "responsePolicyName", "dns/v1/responsePolicyRules": "ruleName"}

// clientNamed are kinds that take their name in the body, though its description does not say so.
var clientNamed = lazy.Compile(`^(orgpolicy/|composer/|ml/|accesscontextmanager/v1/accessPolicies\.)|` +
	`\.(sessionTemplates|glossaries|sessions\.contexts|catalogs\.models|keyvaluemaps\.entries)$|^datapipelines/.*pipelines$`)

var refusals = map[string]string{
	"cloudresourcemanager/v1/projects":                    "its name is only for display; use cloudresourcemanager/v3/projects",
	"compute/v1/instanceGroupManagerResizeRequests":       "it is a request that runs once, and cannot be deleted until it has",
	"compute/v1/regionInstanceGroupManagerResizeRequests": "it is a request that runs once, and cannot be deleted until it has",
	"compute/v1/wireGroups":                               "it lies inside another Compute Engine object",
	"monitoring/v3/projects.metricDescriptors":            "its name is made of its type, slashes included",
	"storage/v1/objects":                                  "it is created by an upload",
	"storage/v1/folders":                                  "its name ends in a slash",
	"storage/v1/managedFolders":                           "its name ends in a slash",
	"storagetransfer/v1/transferJobs":                     "it is read with a parameter besides its name",
	"cloudbuild/v1/projects.triggers":                     "it has both a name and an id; use cloudbuild/v1/projects.locations.triggers",
}

// ownTypes are the node types of Compute Engine and Cloud DNS, by their collections' last word. They
// know what these documents cannot, such as which disks a VM takes along.
var ownTypes = map[string]string{
	"addresses": "Address", "autoscalers": "ManagedInstanceGroup", "backendServices": "BackendService", "disks": "Volume",
	"firewalls": "FirewallRule", "forwardingRules": "ForwardingRule", "healthChecks": "HealthCheck", "httpHealthChecks": "HealthCheck",
	"httpsHealthChecks": "HealthCheck", "images": "Image", "instanceGroupManagers": "ManagedInstanceGroup", "instanceGroups": "InstanceGroup",
	"instances": "Instance", "networkEndpointGroups": "NetworkEndpointGroup", "networks": "Network", "resourcePolicies": "ResourcePolicy",
	"routers": "Router", "routes": "Route", "securityPolicies": "SecurityPolicy", "sslCertificates": "SslCertificate", "sslPolicies": "SslPolicy",
	"subnetworks": "SubNetwork", "targetHttpProxies": "TargetProxy", "targetHttpsProxies": "TargetProxy", "targetSslProxies": "TargetProxy",
	"targetTcpProxies": "TargetProxy", "urlMaps": "UrlMap", "managedZones": "DNSZone",
	"backendBuckets": "BackendBucket", "instanceTemplates": "InstanceTemplate",
}

// OwnType returns the node type that stands for the kind, or "".
func (k *Kind) OwnType() string {
	switch {
	case !k.Bare(), k.Collection == "regionBackendBuckets", k.Collection == "regionInstanceTemplates", !strings.HasPrefix(k.Parent, "projects/"):
		return ""
	case k.Collection == "resourceRecordSets":
		return "DNSRecord"
	case k.Collection == "globalAddresses":
		return "GlobalAddress"
	case k.Collection == "globalForwardingRules":
		return "GlobalForwardingRule"
	case k.Collection == "regionBackendServices":
		return "RegionBackendService"
	}
	return ownTypes[k.Segment]
}

func (k *Kind) exception() string {
	if own := k.OwnType(); own != "" {
		return "it has a type of its own, cloudify.nodes.gcp." + own
	}
	return refusals[k.String()]
}
