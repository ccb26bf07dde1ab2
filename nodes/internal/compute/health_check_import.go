package compute

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func probeKind(list string, model any) importer.Kind {
	defaults := object{"timeoutSec": 5}
	for _, protocol := range []string{"http", "https", "http2", "tcp", "ssl"} {
		defaults[protocol+"HealthCheck.proxyHeader"] = "NONE"
	}
	return importer.Kind{NodeType: "HealthCheck", List: list, Model: model, Describe: importHealthCheck, Defaults: defaults}
}

func importHealthCheck(d *importer.Describer) {
	protocol, legacy := strings.CutSuffix(d.Ref.Collection(), "HealthChecks")
	probe := d.Live
	if d.Region(); !legacy {
		protocol = strings.ToLower(fields.String(d.Live, "type"))
		probe, _ = d.Live[protocol+"HealthCheck"].(object)
		if protocol == "grpc_with_tls" { // only the settings can say that
			protocol = "grpc"
		}
		if (protocol == "http" || protocol == "https") && isGlobal(d.Ref) {
			d.Properties["legacy"] = false
		}
	}
	d.Set("health_check_type", protocol, "http")
	d.Set("port", probe["port"], 80)
	d.Set("request_path", probe["requestPath"], "/")
}
