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
			return gce.Global(s).Child("target"+strings.ToUpper(protocol[:1])+protocol[1:]+"Proxies", gce.Name(s))
		},
		Varieties: []string{"targetHttpProxies", "targetHttpsProxies", "targetTcpProxies", "targetSslProxies"},
		Body:      targetProxyBody,
		Kind: lifecycle.Kind{Conventions: gce.Resources, CreateFirst: true, Updates: []lifecycle.Update{
			withOddPath(gce.Setter("setUrlMap", "urlMap")),
			withOddPath(gce.Setter("setSslCertificates", "sslCertificates")),
			gce.Setter("setBackendService", "service"),
			gce.Setter("setSslPolicy", "sslPolicy"),
			gce.Setter("setProxyHeader", "proxyHeader"),
			gce.Setter("setQuicOverride", "quicOverride"),
			gce.Setter("setCertificateMap", "certificateMap"),
		}},
		Import: []importer.Kind{proxyKind("Http"), proxyKind("Https"), proxyKind("Tcp"), proxyKind("Ssl")},
	}
}

func proxyProtocol(s *lifecycle.Spec) string {
	return s.Choice("target_proxy_type", "http", "https", "tcp", "ssl")
}

func targetProxyBody(s *lifecycle.Spec, _ gcp.Ref) any {
	protocol := proxyProtocol(s)
	urlMap := gce.Reference(s, s.Text("url_map"), gce.Global(s), "urlMaps")
	service := gce.Reference(s, s.Text("service"), gce.Global(s), "backendServices")
	var certificates []string
	for _, certificate := range s.Strings("ssl_certificate") {
		certificates = append(certificates, gce.Reference(s, certificate, gce.Global(s), "sslCertificates"))
	}
	if secure := protocol == "https" || protocol == "ssl"; !secure && len(certificates) > 0 {
		s.Errorf("ssl_certificate", "a proxy of type %s takes no ssl_certificate; set target_proxy_type to https or ssl", protocol)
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
		return &compute.TargetHttpsProxy{UrlMap: urlMap, SslCertificates: certificates}
	case "tcp":
		return &compute.TargetTcpProxy{Service: service}
	case "ssl":
		return &compute.TargetSslProxy{Service: service, SslCertificates: certificates}
	}
	return &compute.TargetHttpProxy{UrlMap: urlMap}
}

// withOddPath suits the two methods of HTTP(S) proxies whose paths lack "global".
func withOddPath(update lifecycle.Update) lifecycle.Update {
	send := update.Send
	update.Send = func(e lifecycle.Edit) []gcp.Request {
		if _, collection, name := e.Ref.Split(); collection != "targetSslProxies" {
			e.Ref = gcp.Ref("projects/"+e.Ref.Project()).Child(collection, name)
		}
		return send(e)
	}
	return update
}

func proxyKind(protocol string) importer.Kind {
	return importer.Kind{
		NodeType: "TargetProxy", List: "global/target" + protocol + "Proxies", Describe: importTargetProxy,
		Settings: []string{"sslPolicy", "proxyHeader", "quicOverride", "certificateMap"},
	}
}

func importTargetProxy(d *importer.Describer) {
	protocol := strings.TrimSuffix(strings.TrimPrefix(d.Ref.Collection(), "target"), "Proxies")
	d.Set("target_proxy_type", strings.ToLower(protocol), "http")
	d.Copy("url_map", "urlMap")
	d.Copy("service", "service")
	if len(fields.List(d.Live["sslCertificates"])) == 1 {
		d.Copy("ssl_certificate", "sslCertificates.0")
	} else {
		d.Copy("ssl_certificate", "sslCertificates")
	}
}
