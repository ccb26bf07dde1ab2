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
			{field: "securityPolicy", to: "securityPolicies"},
			{field: "edgeSecurityPolicy", to: "securityPolicies"},
		},
		defaults: object{
			"description": "", "timeoutSec": 30, "sessionAffinity": "NONE", "affinityCookieTtlSec": 0, "loadBalancingScheme": "EXTERNAL",
			"connectionDraining": object{"drainingTimeoutSec": 0},
		},
		outputOnly: []string{"securityPolicy", "edgeSecurityPolicy"},
		prepare:    prepareBackendService,
		saved:      checkRulesInFront,
		view:       viewUsedBy,
		actions: withCDN(map[string]action{"setSecurityPolicy": func(p *pendingResource, request input) error {
			if isPassthrough(p.body) {
				return cmp.Or(
					p.body.Check(p.body["loadBalancingScheme"] != "INTERNAL" || request.Body.Str("securityPolicy") == "", "loadBalancingScheme", "An INTERNAL backend service takes no security policy."),
					p.attachPolicy(p.body, "securityPolicy", request, "CLOUD_ARMOR_NETWORK"),
				)
			}
			return p.attachPolicy(p.body, "securityPolicy", request, "CLOUD_ARMOR")
		}}),
		reads: map[string]func(*call, *pendingResource) (any, error){"getHealth": getHealth},
	}
}

func viewUsedBy(c *cloud, r *resource, body object) {
	for _, user := range c.Paths(r.Path) {
		body["usedBy"] = append(body.List("usedBy"), object{"reference": link(user)})
	}
}

// isPassthrough tells whether a backend service forwards packets. The others belong to proxies.
// GCP accepts a regional EXTERNAL service with a proxy's protocol, and gives it a proxy's defaults.
func isPassthrough(service object) bool {
	scheme := service["loadBalancingScheme"]
	return service.Has("region") && (scheme == "INTERNAL" || scheme == "EXTERNAL" && !strings.HasPrefix(service.Str("protocol"), "HTTP"))
}

func prepareBackendService(p *pendingResource) error {
	b, scheme, passthrough := p.body, p.body.Str("loadBalancingScheme"), isPassthrough(p.body)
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
		if err := p.unchanged("network"); err != nil {
			return err
		}
	}
	packets := slices.Contains([]string{"UDP", "UNSPECIFIED"}, b.Str("protocol"))
	return cmp.Or(
		p.checkMigration("externalManagedMigration"),
		b.Check(!p.global() || scheme != "INTERNAL", "loadBalancingScheme", "A global backend service cannot be INTERNAL."),
		b.Check(b["protocol"] == "TCP" || packets == passthrough, "protocol", "It is not supported with this scope and load balancing scheme, "+scheme+"."),
		b.Within("timeoutSec", 1, 1<<31-1),
		p.checkServiceHealthChecks(), p.prepareBackends(),
	)
}

func (p *pendingResource) checkServiceHealthChecks() error {
	b, scheme := p.body, p.body.Str("loadBalancingScheme")
	if !p.changed("healthChecks", "protocol", "loadBalancingScheme") {
		return nil
	}
	for _, url := range b.Strings("healthChecks") {
		switch check := linked(url); {
		case check.collection != "healthChecks" && (!p.global() || scheme != "EXTERNAL" || !strings.HasPrefix(b.Str("protocol"), "HTTP")):
			return core.Invalid("healthChecks[0]", url, "Legacy health checks serve only global EXTERNAL backend services that speak HTTP.")
		case check.scope != p.scope && (!check.global() || !strings.HasPrefix(scheme, "INTERNAL")): // as in the Terraform provider's examples
			return core.Invalid("healthChecks[0]", url, "The health check must be in the same scope as the backend service.")
		}
	}
	return b.Check(len(b.List("healthChecks")) <= 1, "healthChecks", "At most one health check can be given.")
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
	report := func(vm object, ip, port any) {
		answer["healthStatus"] = append(answer.List("healthStatus"), object{"instance": vm["selfLink"], "ipAddress": ip, "port": port, "healthState": c.healthOf(vm)})
	}
	for r := range c.Under(core.KeyMember+group, "") {
		vm := r.Object()
		report(vm, vm.Objects("networkInterfaces")[0]["networkIP"], port)
	}
	for _, endpoint := range c.endpointsOf(c.Lookup(group)) {
		if endpoint.Has("instance") {
			report(c.read(endpointVM(c.Lookup(group), endpoint)), endpoint["ipAddress"], endpoint["port"])
		}
	}
	answer.Prune()
	return answer, nil
}
