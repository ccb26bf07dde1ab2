package compute

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func backendServiceKind() *kind {
	return &kind{
		name: "backendService", quota: "BACKEND_SERVICES", locking: fingerprintRequired,
		refs: []ref{
			{field: "healthChecks", to: "healthChecks httpHealthChecks httpsHealthChecks"},
			{field: "backends.group", to: "instanceGroups networkEndpointGroups"},
			{field: "network", to: "networks"},
		},
		defaults: object{
			"description": "", "timeoutSec": 30, "sessionAffinity": "NONE", "affinityCookieTtlSec": 0, "loadBalancingScheme": "EXTERNAL",
			"connectionDraining": object{"drainingTimeoutSec": 0},
		},
		prepare: prepareBackendService,
		view:    viewUsedBy,
		actions: map[string]action{
			"addSignedUrlKey": func(p *pendingResource, request input) error {
				policy := p.body.Ensure("cdnPolicy")
				policy.Fill(object{"signedUrlCacheMaxAgeSec": "3600"})
				policy["signedUrlKeyNames"] = append(policy.List("signedUrlKeyNames"), request.Body.Str("keyName"))
				return request.Body.Require("keyName", "keyValue")
			},
			"deleteSignedUrlKey": func(p *pendingResource, request input) error {
				names, name := p.body.Strings("cdnPolicy.signedUrlKeyNames"), request.Query.Get("keyName")
				i := slices.Index(names, name)
				if i < 0 {
					return core.Invalid("keyName", name, "There is no such key.")
				}
				p.body.Obj("cdnPolicy")["signedUrlKeyNames"] = core.AsList(slices.Delete(names, i, i+1))
				return nil
			},
		},
		reads: map[string]func(*call, *pendingResource) (any, error){"getHealth": getHealth},
	}
}

func backendBucketKind() *kind {
	return &kind{name: "backendBucket", quota: "BACKEND_BUCKETS", required: []string{"bucketName"}, defaults: object{"enableCdn": false}, view: viewUsedBy}
}

func viewUsedBy(c *cloud, r *resource, body object) {
	for _, user := range c.Paths(r.Path) {
		body["usedBy"] = append(body.List("usedBy"), object{"reference": link(user)})
	}
}

func prepareBackendService(p *pendingResource) error {
	b, scheme := p.body, p.body.Str("loadBalancingScheme")
	// A passthrough load balancer forwards packets; the others are proxies.
	passthrough := !p.global() && (scheme == "INTERNAL" || scheme == "EXTERNAL")
	if passthrough {
		b.Fill(object{"protocol": "TCP"})
	} else {
		b.Fill(object{"protocol": "HTTP", "port": 80, "portName": "http"})
	}
	if p.global() && strings.HasPrefix(scheme, "EXTERNAL") {
		b.Fill(object{"enableCDN": false})
	}
	if iap := b.Obj("iap"); iap.Has("oauth2ClientSecret") {
		iap["oauth2ClientSecretSha256"] = fmt.Sprintf("%x", sha256.Sum256([]byte(iap.Str("oauth2ClientSecret"))))
		delete(iap, "oauth2ClientSecret")
	}
	if p.old != nil && !p.global() {
		if err := p.unchanged("loadBalancingScheme", "network"); err != nil {
			return err
		}
	}
	packets := slices.Contains([]string{"UDP", "UNSPECIFIED"}, b.Str("protocol"))
	if err := cmp.Or(
		b.Check(!p.global() || scheme != "INTERNAL", "loadBalancingScheme", "A global backend service cannot be INTERNAL."),
		b.Check(b["protocol"] == "TCP" || packets == passthrough, "protocol", "It is not supported with this scope and load balancing scheme, "+scheme+"."),
		b.Check(len(b.List("healthChecks")) <= 1, "healthChecks", "At most one health check can be given."),
		b.Check(b.Has("healthChecks") || !b.Has("backends"), "healthChecks", "At least one health check needs to be specified."),
		b.Within("timeoutSec", 1, 1<<31-1),
	); err != nil {
		return err
	}
	for _, url := range b.Strings("healthChecks") {
		switch check := linked(url); {
		case check.collection != "healthChecks" && (!p.global() || scheme != "EXTERNAL"):
			return core.Invalid("healthChecks[0]", url, "Legacy health checks serve only global EXTERNAL backend services.")
		case check.scope != p.scope && (!check.global() || scheme != "INTERNAL"):
			return core.Invalid("healthChecks[0]", url, "The health check must be in the same scope as the backend service.")
		}
	}
	return p.prepareBackends(passthrough)
}

func (p *pendingResource) prepareBackends(passthrough bool) error {
	seen := map[string]bool{}
	for i, backend := range p.body.Objects("backends") {
		if passthrough {
			backend.Fill(object{"balancingMode": "CONNECTION", "failover": false})
		} else {
			backend.Fill(object{"balancingMode": "UTILIZATION", "capacityScaler": 1})
		}
		field, group, mode := fmt.Sprintf("backends[%d].", i), backend.Str("group"), backend.Str("balancingMode")
		switch {
		case group == "" || seen[group]:
			return core.Invalid(field+"group", group, "Each backend needs a group of its own.")
		case !p.global() && linked(group).region() != p.region():
			return core.Invalid(field+"group", group, "The group must be in the region of the backend service.")
		case passthrough && mode != "CONNECTION":
			return core.Invalid(field+"balancingMode", mode, "Balancing mode must be CONNECTION for a passthrough backend service.")
		case mode == "RATE" && backend.Count("maxRate", "maxRatePerInstance", "maxRatePerEndpoint") != 1:
			return core.Invalid(field+"balancingMode", mode, "RATE needs exactly one of maxRate and maxRatePerInstance.")
		case mode == "CONNECTION" && strings.HasPrefix(p.body.Str("protocol"), "HTTP"):
			return core.Invalid(field+"balancingMode", mode, "CONNECTION is not supported for this protocol.")
		}
		seen[group] = true
	}
	return nil
}

func getHealth(c *call, p *pendingResource) (any, error) {
	group, _ := referencePath(p.project, c.Body.Str("group"))
	if !slices.ContainsFunc(p.body.Objects("backends"), func(backend object) bool { return backend["group"] == link(group) }) {
		return nil, core.Invalid("group", c.Body["group"], "It is not a backend of this service.")
	}
	port, ports := 80, c.read(group).Objects("namedPorts")
	if i := indexOfName(ports, p.body.Str("portName")); i >= 0 {
		port = ports[i].Int("port")
	}
	answer := object{"kind": "compute#backendServiceGroupHealth"}
	for r := range c.Under(core.KeyMember+group, "") {
		vm := r.Object()
		answer["healthStatus"] = append(answer.List("healthStatus"), object{
			"instance": vm["selfLink"], "ipAddress": vm.Objects("networkInterfaces")[0]["networkIP"], "port": port, "healthState": c.healthOf(vm),
		})
	}
	return answer, nil
}
