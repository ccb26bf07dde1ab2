package compute

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func urlMapKind() *kind {
	k := &kind{name: "urlMap", quota: "URL_MAPS", locking: fingerprintRequired, prepare: prepareURLMap, saved: checkRulesInFront}
	add := func(field string) {
		k.refs = append(k.refs, ref{field: field, to: "backendServices backendBuckets", local: true})
	}
	// A map and its matchers have defaults for what their rules can say.
	for _, prefix := range []string{"default", "pathMatchers.default", "pathMatchers.pathRules.", "pathMatchers.routeRules."} {
		for _, field := range []string{
			"service", "routeAction.weightedBackendServices.backendService", "routeAction.requestMirrorPolicy.backendService",
			"customErrorResponsePolicy.errorService",
		} {
			if strings.HasSuffix(prefix, "default") {
				field = strings.ToUpper(field[:1]) + field[1:]
			}
			add(prefix + field)
		}
	}
	add("tests.service")
	return k
}

func prepareURLMap(p *pendingResource) error {
	matchers := p.body.Objects("pathMatchers")
	for _, holder := range append(matchers, p.body) {
		if holder.Count("defaultService", "defaultUrlRedirect", "defaultRouteAction.weightedBackendServices") != 1 {
			return core.Invalid("defaultService", holder["defaultService"], "Exactly one of a default service, redirect and weighted services must be given.")
		}
	}
	for i, rule := range p.body.Objects("hostRules") {
		if indexOfName(matchers, rule.Str("pathMatcher")) < 0 {
			return core.Invalid(fmt.Sprintf("hostRules[%d].pathMatcher", i), rule["pathMatcher"], "There is no such path matcher.")
		}
	}
	for _, path := range p.uses() {
		if protocol := p.read(path).Str("protocol"); slices.Contains([]string{"TCP", "SSL", "UDP", "UNSPECIFIED"}, protocol) {
			return core.Invalid("defaultService", link(path), "A URL map cannot use a backend service with protocol "+protocol+".")
		}
	}
	return nil
}
