package sandbox

import (
	"cmp"
	"strings"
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

func prepareHealthCheck(d *draft) error {
	b := d.body
	for typ, p := range probes {
		if b.has(p.field) != (typ == b["type"]) {
			return invalid("type", b["type"], "Exactly the settings of that type must be given, which is not so for "+p.field+".")
		}
	}
	p := probes[b.str("type")]
	probe := b.obj(p.field)
	if probe == nil {
		return invalid("type", b["type"], "It is not a protocol.")
	}
	if !strings.HasPrefix(p.field, "grpc") {
		probe.fill(object{"proxyHeader": "NONE"})
	}
	if strings.HasPrefix(p.field, "http") {
		probe.fill(object{"requestPath": "/"})
	}
	if probe["portSpecification"] == "USE_SERVING_PORT" {
		if probe.has("port") {
			return invalid(p.field+".port", probe["port"], "It cannot go with USE_SERVING_PORT.")
		}
	} else if !probe.has("portName") {
		probe.fill(object{"port": p.port})
	}
	return checkProbe(b, probe)
}

func legacyHealthCheckKind(name string, port int) *kind {
	defaults := object{"description": "", "host": "", "port": port, "requestPath": "/"}
	defaults.fill(healthCheckDefaults)
	return &kind{name: name, quota: "HEALTH_CHECKS", defaults: defaults, prepare: func(d *draft) error { return checkProbe(d.body, d.body) }}
}

func checkProbe(b, probe object) error {
	return cmp.Or(
		b.within("checkIntervalSec", 1, 300), b.within("timeoutSec", 1, 300), b.within("healthyThreshold", 1, 10), b.within("unhealthyThreshold", 1, 10),
		b.demand(b.num("timeoutSec") <= b.num("checkIntervalSec"), "timeoutSec", "TimeoutSec should be less than checkIntervalSec."),
		probe.within("port", 1, 65535),
		probe.demand(!probe.has("requestPath") || strings.HasPrefix(probe.str("requestPath"), "/"), "requestPath", "Must start with a slash."),
	)
}
