package compute

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func sslPolicy() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.ssl_policy",
		Locate: gce.InScope("sslPolicies"),
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			body := &compute.SslPolicy{
				Profile:        s.Choice("profile", "COMPATIBLE", "MODERN", "RESTRICTED", "CUSTOM", "FIPS_202205"),
				MinTlsVersion:  s.Choice("min_tls_version", "TLS_1_0", "TLS_1_1", "TLS_1_2", "TLS_1_3"),
				CustomFeatures: words(s.Strings("custom_features")),
			}
			return lifecycle.Overlay{Struct: body, Finish: func(body object) {
				if !s.Known("profile", "min_tls_version", "custom_features", "additional_settings") {
					return
				}
				if (body["profile"] == "CUSTOM") == fields.IsZero(body["customFeatures"]) {
					s.Errorf("custom_features", "custom_features and profile: CUSTOM go together; give both or neither")
				}
				if body["minTlsVersion"] == "TLS_1_3" && body["profile"] != "RESTRICTED" {
					s.Errorf("min_tls_version", "TLS_1_3 needs profile: RESTRICTED")
				}
				if body["profile"] == "FIPS_202205" && body["minTlsVersion"] != "TLS_1_2" {
					s.Errorf("min_tls_version", "profile FIPS_202205 needs min_tls_version: TLS_1_2")
				}
			}}
		},
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, CreateFirst: true, Immutable: "name description", Closed: []string{"customFeatures"},
			Updates: []lifecycle.Update{{Fields: "profile minTlsVersion customFeatures postQuantumKeyExchange", Others: true, Send: gce.Patch}},
		},
		Import: []importer.Kind{{NodeType: "SslPolicy", List: "aggregated/sslPolicies", Model: compute.SslPolicy{}, Describe: func(d *importer.Describer) {
			d.Region()
			d.Copy("profile", "profile")
			d.Copy("min_tls_version", "minTlsVersion")
			d.Copy("custom_features", "customFeatures")
		}}},
	}
}
