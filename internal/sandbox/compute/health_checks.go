package compute

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

var healthCheckDefaults = object{"checkIntervalSec": 5, "timeoutSec": 5, "healthyThreshold": 2, "unhealthyThreshold": 2}

// probes are the fields that hold each type's settings, with their default ports.
var probes = map[string]struct {
	field string
	port  int
}{
	"HTTP": {"httpHealthCheck", 80}, "HTTPS": {"httpsHealthCheck", 443}, "HTTP2": {"http2HealthCheck", 443},
	"TCP": {"tcpHealthCheck", 80}, "SSL": {"sslHealthCheck", 443}, "GRPC": {"grpcHealthCheck", 443}, "GRPC_WITH_TLS": {"grpcTlsHealthCheck", 443},
}

func healthCheckKind() *kind {
	return &kind{name: "healthCheck", quota: "HEALTH_CHECKS", required: []string{"type"}, defaults: healthCheckDefaults, prepare: prepareHealthCheck}
}

func prepareHealthCheck(p *pendingResource) error {
	b := p.body
	for typ, settings := range probes {
		if b.Has(settings.field) != (typ == b["type"]) {
			return core.Invalid("type", b["type"], "Exactly the settings of that type must be given, which is not so for "+settings.field+".")
		}
	}
	settings := probes[b.Str("type")]
	probe := b.Obj(settings.field)
	if probe == nil {
		return core.Invalid("type", b["type"], "It is not a protocol.")
	}
	if !strings.HasPrefix(settings.field, "grpc") {
		probe.Fill(object{"proxyHeader": "NONE"})
	}
	if strings.HasPrefix(settings.field, "http") {
		probe.Fill(object{"requestPath": "/"})
	}
	if probe["portSpecification"] == "USE_SERVING_PORT" {
		if probe.Has("port") {
			return core.Invalid(settings.field+".port", probe["port"], "It cannot go with USE_SERVING_PORT.")
		}
	} else if !probe.Has("portName") {
		probe.Fill(object{"port": settings.port})
	}
	return checkProbe(b, probe)
}

func legacyHealthCheckKind(name string, port int) *kind {
	defaults := object{"description": "", "host": "", "port": port, "requestPath": "/"}
	defaults.Fill(healthCheckDefaults)
	return &kind{name: name, quota: "HEALTH_CHECKS", defaults: defaults, prepare: func(p *pendingResource) error { return checkProbe(p.body, p.body) }}
}

func checkProbe(b, probe object) error {
	return cmp.Or(
		b.Within("checkIntervalSec", 1, 300), b.Within("timeoutSec", 1, 300), b.Within("healthyThreshold", 1, 10), b.Within("unhealthyThreshold", 1, 10),
		b.Check(b.Int("timeoutSec") <= b.Int("checkIntervalSec"), "timeoutSec", "TimeoutSec should be less than checkIntervalSec."),
		probe.Within("port", 1, 65535),
		probe.Check(!probe.Has("requestPath") || strings.HasPrefix(probe.Str("requestPath"), "/"), "requestPath", "Must start with a slash."),
	)
}
