package nodes

import (
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

func targetProxy() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.target_proxy",
		Locate: func(s *lifecycle.Spec) gcp.Ref {
			protocol := proxyProtocol(s)
			return s.Global().Child("target"+strings.ToUpper(protocol[:1])+protocol[1:]+"Proxies", s.Name())
		},
		Varieties: []string{"targetHttpProxies", "targetHttpsProxies", "targetTcpProxies", "targetSslProxies"},
		Body:      targetProxyBody,
		Kind: lifecycle.Kind{CreateFirst: true, Updates: []lifecycle.Update{
			withOddPath(lifecycle.Setter("setUrlMap", "urlMap")),
			withOddPath(lifecycle.Setter("setSslCertificates", "sslCertificates")),
			lifecycle.Setter("setBackendService", "service"),
			lifecycle.Setter("setSslPolicy", "sslPolicy"),
			lifecycle.Setter("setProxyHeader", "proxyHeader"),
			lifecycle.Setter("setQuicOverride", "quicOverride"),
			lifecycle.Setter("setCertificateMap", "certificateMap"),
		}},
	}
}

func proxyProtocol(s *lifecycle.Spec) string {
	return s.Choice("target_proxy_type", "http", "https", "tcp", "ssl")
}

func targetProxyBody(s *lifecycle.Spec, _ gcp.Ref) any {
	protocol := proxyProtocol(s)
	urlMap := s.Reference(s.Text("url_map"), s.Global(), "urlMaps")
	service := s.Reference(s.Text("service"), s.Global(), "backendServices")
	var certificates []string
	for _, certificate := range s.Strings("ssl_certificate") {
		certificates = append(certificates, s.Reference(certificate, s.Global(), "sslCertificates"))
	}
	if secure := protocol == "https" || protocol == "ssl"; !secure && len(certificates) > 0 {
		s.Errorf("ssl_certificate", "a proxy of type %s takes no ssl_certificate; set target_proxy_type to https or ssl", protocol)
	} else if secure && s.Setting("certificateMap") == nil {
		s.Require("ssl_certificate:sslCertificates")
	}
	if strings.HasPrefix(protocol, "http") {
		s.Require("url_map:urlMap")
	} else {
		s.Require("service:service")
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
