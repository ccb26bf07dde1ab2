package compute

import (
	"cmp"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

func healthCheck() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.health_check",
		Locate: func(s *lifecycle.Spec) gcp.Ref {
			collection := "healthChecks"
			if protocol := probeProtocol(s); s.Bool("legacy", true) && !s.Has("region") && (protocol == "http" || protocol == "https") {
				collection = protocol + "HealthChecks"
			}
			return gce.Scope(s).Child(collection, gce.Name(s))
		},
		Varieties: []string{"healthChecks", "httpHealthChecks", "httpsHealthChecks"},
		Body:      healthCheckBody,
		Kind: lifecycle.Kind{Conventions: gce.Resources, CreateFirst: true, Immutable: "name", Updates: []lifecycle.Update{{
			Fields: `description checkIntervalSec timeoutSec healthyThreshold unhealthyThreshold logConfig sourceRegions host port requestPath type
				httpHealthCheck httpsHealthCheck http2HealthCheck grpcHealthCheck grpcTlsHealthCheck tcpHealthCheck sslHealthCheck`,
			Others: true, Send: gce.Patch,
		}}},
		Import: []importer.Kind{
			probeKind("global/httpHealthChecks", compute.HttpHealthCheck{}), probeKind("global/httpsHealthChecks", compute.HttpsHealthCheck{}),
			probeKind("aggregated/healthChecks", compute.HealthCheck{}),
		},
	}
}

func probeProtocol(s *lifecycle.Spec) string {
	return s.Choice("health_check_type", "http", "https", "http2", "grpc", "tcp", "ssl")
}

func healthCheckBody(s *lifecycle.Spec, ref gcp.Ref) any {
	return lifecycle.Overlay{Struct: probe(s, ref), Finish: func(body object) {
		const byDefault = 5.0
		timeout, timeoutKnown := cmp.Or[any](body["timeoutSec"], byDefault).(float64)
		interval, intervalKnown := cmp.Or[any](body["checkIntervalSec"], byDefault).(float64)
		if timeoutKnown && intervalKnown && timeout > interval {
			s.Errorf("additional_settings", "the timeout of %v s is longer than the interval of %v s; raise check_interval_sec", timeout, interval)
		}
	}}
}

func probe(s *lifecycle.Spec, ref gcp.Ref) any {
	protocol, port, requestPath := probeProtocol(s), s.Int("port", 80, mostPort), s.Text("request_path")
	if port == 80 && (protocol == "https" || protocol == "http2") { // the property has one default for all protocols
		port = 443
	}
	if requestPath != "" && !strings.HasPrefix(protocol, "http") {
		s.Errorf("request_path", "a %s check has no request_path; remove it, or change health_check_type", protocol)
	}
	requestPath = cmp.Or(requestPath, "/")
	switch ref.Collection() {
	case "httpHealthChecks":
		return &compute.HttpHealthCheck{Port: port, RequestPath: requestPath}
	case "httpsHealthChecks":
		return &compute.HttpsHealthCheck{Port: port, RequestPath: requestPath}
	}
	body := &compute.HealthCheck{Type: strings.ToUpper(protocol)}
	if lifecycle.Field(s.Setting(protocol+"HealthCheck"), "portSpecification") == "USE_SERVING_PORT" {
		port = 0
	}
	switch protocol {
	case "http":
		body.HttpHealthCheck = &compute.HTTPHealthCheck{Port: port, RequestPath: requestPath}
	case "https":
		body.HttpsHealthCheck = &compute.HTTPSHealthCheck{Port: port, RequestPath: requestPath}
	case "http2":
		body.Http2HealthCheck = &compute.HTTP2HealthCheck{Port: port, RequestPath: requestPath}
	case "grpc":
		body.GrpcHealthCheck = &compute.GRPCHealthCheck{Port: port}
	case "tcp":
		body.TcpHealthCheck = &compute.TCPHealthCheck{Port: port}
	case "ssl":
		body.SslHealthCheck = &compute.SSLHealthCheck{Port: port}
	}
	return body
}
