package compute

import (
	"cmp"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

var (
	fipsFeatures = []string{
		"TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
		"TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
	}
	restrictedFeatures = slices.Concat(fipsFeatures, []string{"TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256", "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256"})
	modernFeatures     = slices.Concat(restrictedFeatures, []string{
		"TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA", "TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA",
		"TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA", "TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA",
	})

	// sslFeatures gives the cipher suites of each profile.
	sslFeatures = map[string][]string{
		"FIPS_202205": fipsFeatures, "RESTRICTED": restrictedFeatures, "MODERN": modernFeatures,
		"COMPATIBLE": slices.Concat(modernFeatures, []string{
			"TLS_RSA_WITH_AES_128_GCM_SHA256", "TLS_RSA_WITH_AES_256_GCM_SHA384", "TLS_RSA_WITH_AES_128_CBC_SHA",
			"TLS_RSA_WITH_AES_256_CBC_SHA", "TLS_RSA_WITH_3DES_EDE_CBC_SHA",
		}),
	}
)

func sslPolicyKind() *kind {
	return &kind{
		name: "sslPolicy", quota: "SSL_POLICIES", locking: fingerprintRequired,
		defaults: object{"profile": "COMPATIBLE", "minTlsVersion": "TLS_1_0"},
		prepare:  prepareSSLPolicy,
	}
}

// prepareSSLPolicy applies the rules in the discovery document.
func prepareSSLPolicy(p *pendingResource) error {
	b, custom := p.body, p.body.Strings("customFeatures")
	profile, version := b.Str("profile"), b.Str("minTlsVersion")
	b["enabledFeatures"] = core.AsList(slices.Sorted(slices.Values(slices.Concat(sslFeatures[profile], custom))))
	unknown := func(feature string) bool { return !slices.Contains(sslFeatures["COMPATIBLE"], feature) }
	return cmp.Or(
		b.Check(profile == "CUSTOM" == (len(custom) > 0), "customFeatures", "They must be given with the CUSTOM profile, and with no other."),
		b.Check(!slices.ContainsFunc(custom, unknown), "customFeatures", "Each must be one of the available features."),
		b.Check(version != "TLS_1_3" || profile == "RESTRICTED", "minTlsVersion", "TLS_1_3 needs the RESTRICTED profile."),
		b.Check(profile != "FIPS_202205" || version == "TLS_1_2", "minTlsVersion", "The FIPS_202205 profile needs TLS_1_2."),
	)
}
