package compute

import (
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func targetProxy() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.target_proxy",
		Locate: func(s *lifecycle.Spec) gcp.Ref {
			protocol := proxyProtocol(s)
			return gce.Scope(s).Child("target"+strings.ToUpper(protocol[:1])+protocol[1:]+"Proxies", gce.Name(s))
		},
		Varieties: []string{"targetHttpProxies", "targetHttpsProxies", "targetTcpProxies", "targetSslProxies"},
		Body:      targetProxyBody,
		Review:    reviewProxy,
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, CreateFirst: true, Adjust: keepServing,
			Updates: []lifecycle.Update{
				withOddPath(gce.Setter("setUrlMap", "urlMap")),
				withOddPath(gce.Setter("setSslCertificates", certificatesField)),
				gce.Only(isGlobal, gce.Setter("setBackendService", "service")),
				gce.Only(isGlobal, orNone(gce.Setter("setProxyHeader", "proxyHeader"))),
				gce.Only(isGlobal, orNone(gce.Setter("setQuicOverride", "quicOverride"))),
				gce.Only(isGlobal, gce.Setter("setCertificateMap", "certificateMap")),
				{Fields: "sslPolicy", Send: func(e lifecycle.Edit) []gcp.Request {
					if isGlobal(e.Ref) {
						return gce.Setter("setSslPolicy", "sslPolicy").Send(e)
					}
					return gce.Patch(e)
				}},
				// The provider replaces a proxy for some of these, which gcloud patches.
				gce.Only(hasPatch, lifecycle.Update{Fields: "description authorizationPolicy httpKeepAliveTimeoutSec serverTlsPolicy tlsEarlyData", Send: gce.Patch}),
			},
			Immutable: "name proxyBind loadBalancingScheme",
		},
		Import: []importer.Kind{
			proxyKind("aggregated/targetHttpProxies", compute.TargetHttpProxy{}), proxyKind("aggregated/targetHttpsProxies", compute.TargetHttpsProxy{}),
			proxyKind("aggregated/targetTcpProxies", compute.TargetTcpProxy{}), proxyKind("global/targetSslProxies", compute.TargetSslProxy{}),
		},
	}
}

func placeOf(ref gcp.Ref) string {
	if isGlobal(ref) {
		return "global"
	}
	return "in " + ref.Region()
}

func proxyProtocol(s *lifecycle.Spec) string {
	return s.Choice("target_proxy_type", "http", "https", "tcp", "ssl")
}

func targetProxyBody(s *lifecycle.Spec, ref gcp.Ref) any {
	protocol, scope := proxyProtocol(s), gce.ScopeOf(ref)
	if protocol == "ssl" && !isGlobal(ref) {
		s.Errorf("region", "GCP has no regional ssl proxy; remove region, or choose another target_proxy_type")
	}
	urlMap := gce.Reference(s, s.Text("url_map"), scope, "urlMaps")
	service := gce.Reference(s, s.Text("service"), scope, "backendServices")
	certificates := gce.References(s, "ssl_certificate", scope, "sslCertificates")
	policy := gce.Reference(s, s.Text("ssl_policy"), scope, "sslPolicies")
	for _, link := range append([]string{urlMap, service, policy}, certificates...) {
		used := gcp.ParseRef(link)
		if strings.Contains(link, "/compute/") && fields.Known(link+string(ref)) && used.Region() != ref.Region() {
			s.Errorf("region", "the proxy is %s and %s is not; give both the same region, or neither", placeOf(ref), used.Name())
		}
	}
	if secure := protocol == "https" || protocol == "ssl"; !secure && len(certificates) > 0 {
		s.Errorf("ssl_certificate", "a proxy of type %s takes no ssl_certificate; set target_proxy_type to https or ssl", protocol)
	} else if !secure && policy != "" {
		s.Errorf("ssl_policy", "a proxy of type %s takes no ssl_policy; set target_proxy_type to https or ssl", protocol)
	} else if secure && s.Setting("certificateMap") == nil {
		s.RequireUnlessSet("ssl_certificate", "sslCertificates")
	}
	if strings.HasPrefix(protocol, "http") {
		s.RequireUnlessSet("url_map", "urlMap")
	} else {
		s.RequireUnlessSet("service", "service")
	}
	switch protocol {
	case "https":
		return &compute.TargetHttpsProxy{UrlMap: urlMap, SslCertificates: certificates, SslPolicy: policy}
	case "tcp":
		return &compute.TargetTcpProxy{Service: service}
	case "ssl":
		return &compute.TargetSslProxy{Service: service, SslCertificates: certificates, SslPolicy: policy}
	}
	return &compute.TargetHttpProxy{UrlMap: urlMap}
}
