package compute

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func probeKind(collection string) importer.Kind {
	return importer.Kind{
		NodeType: "HealthCheck", List: "global/" + collection, Describe: importHealthCheck, Defaults: object{"timeoutSec": 5},
		Settings: []string{"checkIntervalSec", "timeoutSec", "healthyThreshold", "unhealthyThreshold", "host", "logConfig"},
	}
}

func importHealthCheck(d *importer.Describer) {
	protocol, legacy := strings.CutSuffix(d.Ref.Collection(), "HealthChecks")
	probe := d.Live
	if !legacy {
		protocol = strings.ToLower(fields.String(d.Live, "type"))
		probe, _ = d.Live[protocol+"HealthCheck"].(object)
		if protocol == "http" || protocol == "https" {
			d.Properties["legacy"] = false
		}
		if rest := d.Tidy("", fields.Pick(probe, "host", "request", "response", "portName", "grpcServiceName")); !fields.IsZero(rest) {
			d.Settings[protocol+"HealthCheck"] = rest
		}
	}
	d.Set("health_check_type", protocol, "http")
	d.Set("port", probe["port"], 80)
	d.Set("request_path", probe["requestPath"], "/")
}
