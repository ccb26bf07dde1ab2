package acceptance

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func newPrefix() string { return "pacc-" + strings.ToLower(rand.Text()[:7]) + "0" }

// A SecurityGroup puts ctx-sg- before its name, and a role's has no hyphens.
var prefixed = regexp.MustCompile(`^(?:ctx-sg-)?(pacc[-_][a-z2-7]{7}0)[-_](.*)`)

// nameOf returns the name that a scenario chose for an object.
func nameOf(object e2e.Object) string {
	name := e2e.Text(object["name"])
	if strings.Contains(name, "/groups/") || strings.Contains(name, "/uptimeCheckConfigs/") { // GCP names these
		return e2e.Text(object["displayName"])
	} else if strings.HasPrefix(name, "projects/") {
		return path.Base(name)
	}
	return name
}

// prefixOf returns the prefix of the scenario that made an object, or "".
func prefixOf(object e2e.Object) string {
	if match := prefixed.FindStringSubmatch(nameOf(object)); match != nil {
		return strings.ReplaceAll(match[1], "_", "-")
	}
	return ""
}

// collections are all that scenarios make, each before those that it can refer to.
var collections = []string{
	"run/services", "container/clusters", "sqladmin/sqlInstances",
	"global/forwardingRules", "aggregated/forwardingRules",
	"aggregated/targetHttpProxies", "aggregated/targetHttpsProxies", "aggregated/targetTcpProxies", "global/targetSslProxies", "aggregated/targetPools",
	"aggregated/urlMaps", "aggregated/sslCertificates", "aggregated/sslPolicies",
	"aggregated/backendServices", "global/backendBuckets", "aggregated/securityPolicies", "aggregated/networkEndpointGroups",
	"aggregated/autoscalers", "aggregated/instanceGroupManagers", "aggregated/instanceGroups",
	"global/routes", "aggregated/instances", "global/instanceTemplates",
	"aggregated/healthChecks", "global/httpHealthChecks", "global/httpsHealthChecks",
	"global/images", "global/snapshots", "aggregated/disks", "aggregated/resourcePolicies",
	"aggregated/routers", "global/addresses", "aggregated/addresses",
	"global/firewalls", "dns/managedZones", "aggregated/subnetworks", "global/networks", "storage/objects",
	"storage/buckets", "secretmanager/secrets", "cloudkms/cryptoKeys", "logging/sinks", "logging/exclusions", "logging/metrics",
	"monitoring/uptimeCheckConfigs", "monitoring/groups", "pubsub/subscriptions", "pubsub/topics", "iam/roles", "iam/serviceAccounts",
}

// objects lists one of the collections. Each object gets a selfLink that call accepts.
func (p *project) objects(collection string) ([]e2e.Object, error) {
	target, field := "/compute/v1/projects/"+p.id+"/"+collection, "items"
	if api, _, _ := strings.Cut(collection, "/"); versions[api] != "" && collection != "storage/objects" {
		return p.serviceObjects(collection)
	}
	switch collection {
	case "dns/managedZones":
		target, field = "/dns/v1/projects/"+p.id+"/managedZones", "managedZones"
	case "storage/objects":
		target = "/storage/v1/b/" + p.id + "/o"
	default:
		return p.list(http.MethodGet, target, field)
	}
	objects, err := p.list(http.MethodGet, target, field)
	for _, object := range objects {
		object["selfLink"] = target + "/" + url.PathEscape(e2e.Text(object["name"]))
	}
	return objects, err
}

// find returns the scenario's objects of a kind, such as instances, whose names match a glob after the prefix.
func (s *scenario) find(kind, glob string) (found []e2e.Object, err error) {
	known := false
	for _, collection := range collections {
		if !strings.HasSuffix(collection, "/"+kind) {
			continue
		}
		known = true
		objects, err := s.objects(collection)
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			name := prefixed.ReplaceAllString(nameOf(object), "$2")
			seen := slices.ContainsFunc(found, func(other e2e.Object) bool { return other["selfLink"] == object["selfLink"] })
			if s.owns(object) && matchesGlob(glob, name) && !seen {
				found = append(found, object)
			}
		}
	}
	if !known {
		return nil, fmt.Errorf("%s is not among the collections", kind)
	}
	return found, nil
}

func matchesGlob(glob, text string) bool {
	return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(glob), `\*`, `.*`) + `$`).MatchString(text)
}

// records returns a zone's record sets, but for the two that it starts with.
func (p *project) records(zone e2e.Object) ([]e2e.Object, error) {
	sets, err := p.list(http.MethodGet, e2e.Text(zone["selfLink"])+"/rrsets", "rrsets")
	return slices.DeleteFunc(sets, func(set e2e.Object) bool {
		return set["name"] == zone["dnsName"] && (set["type"] == "NS" || set["type"] == "SOA")
	}), err
}
