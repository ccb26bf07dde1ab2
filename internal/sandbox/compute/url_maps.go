package compute

import (
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func urlMapKind() *kind {
	k := &kind{name: "urlMap", quota: "URL_MAPS", locking: fingerprintRequired, prepare: prepareURLMap}
	for _, field := range []string{
		"defaultService", "defaultRouteAction.weightedBackendServices.backendService", "defaultCustomErrorResponsePolicy.errorService",
		"pathMatchers.defaultService", "pathMatchers.defaultRouteAction.weightedBackendServices.backendService",
		"pathMatchers.defaultCustomErrorResponsePolicy.errorService",
		"pathMatchers.pathRules.service", "pathMatchers.pathRules.routeAction.weightedBackendServices.backendService",
		"pathMatchers.routeRules.service", "pathMatchers.routeRules.routeAction.weightedBackendServices.backendService",
	} {
		k.refs = append(k.refs, ref{field: field, to: "backendServices backendBuckets", local: true})
	}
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
