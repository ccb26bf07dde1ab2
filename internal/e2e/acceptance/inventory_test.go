package acceptance

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func newPrefix() string { return "pacc-" + strings.ToLower(rand.Text()[:7]) + "0" }

// A SecurityGroup puts ctx-sg- before its name.
var prefixed = regexp.MustCompile(`^(?:ctx-sg-)?(pacc-[a-z2-7]{7}0)-`)

// prefixOf returns the prefix of the scenario that made an object, or "".
func prefixOf(object e2e.Object) string {
	if match := prefixed.FindStringSubmatch(e2e.Text(object["name"])); match != nil {
		return match[1]
	}
	return ""
}

// collections are all that scenarios make, each before those that it can refer to.
var collections = []string{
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
}

// objects lists one of the collections. Each object gets a selfLink that call accepts.
func (p *project) objects(collection string) ([]e2e.Object, error) {
	target, field := "/compute/v1/projects/"+p.id+"/"+collection, "items"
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
			_, name, _ := strings.Cut(e2e.Text(object["name"]), s.prefix+"-")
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
