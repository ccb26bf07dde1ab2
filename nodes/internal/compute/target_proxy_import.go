package compute

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func proxyKind(list string, model any) importer.Kind {
	return importer.Kind{NodeType: "TargetProxy", List: list, Model: model, Describe: importTargetProxy, Defaults: object{"loadBalancingScheme": nil}}
}

func importTargetProxy(d *importer.Describer) {
	protocol := strings.TrimSuffix(strings.TrimPrefix(d.Ref.Collection(), "target"), "Proxies")
	d.Set("target_proxy_type", strings.ToLower(protocol), "http")
	d.Region()
	d.Copy("ssl_policy", "sslPolicy")
	d.Copy("url_map", "urlMap")
	d.Copy("service", "service")
	if len(fields.List(d.Live["sslCertificates"])) == 1 {
		d.Copy("ssl_certificate", "sslCertificates.0")
	} else {
		d.Copy("ssl_certificate", "sslCertificates")
	}
}
