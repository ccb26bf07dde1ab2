package compute

import (
	"cmp"
	"regexp"
)

var (
	// The sandbox has no Certificate Manager, so it takes these URLs on trust.
	certificateManagerPattern = regexp.MustCompile(`^(https:)?//certificatemanager\.googleapis\.com/`)

	urlMapRef       = ref{field: "urlMap", to: "urlMaps", local: true}
	serviceRef      = ref{field: "service", to: "backendServices", local: true}
	certificatesRef = ref{field: "sslCertificates", to: "sslCertificates", local: true, foreign: certificateManagerPattern}
	sslPolicyRef    = ref{field: "sslPolicy", to: "sslPolicies", local: true}
)

func httpProxyKind() *kind {
	return &kind{
		name: "targetHttpProxy", quota: "TARGET_HTTP_PROXIES", locking: fingerprintRequired,
		refs: []ref{urlMapRef}, required: []string{"urlMap"},
		saved:   checkRulesInFront,
		actions: map[string]action{"setUrlMap": sets("urlMap")},
	}
}

func httpsProxyKind() *kind {
	return &kind{
		name: "targetHttpsProxy", quota: "TARGET_HTTPS_PROXIES", locking: fingerprintRequired,
		refs: []ref{urlMapRef, certificatesRef, sslPolicyRef}, required: []string{"urlMap"},
		defaults: object{"quicOverride": "NONE", "tlsEarlyData": "DISABLED"},
		prepare:  checkProxyCertificates,
		saved:    savedTLSProxy,
		actions: map[string]action{
			"setUrlMap": sets("urlMap"), "setSslCertificates": sets("sslCertificates"),
			"setQuicOverride": sets("quicOverride"), "setSslPolicy": sets("sslPolicy"), "setCertificateMap": setCertificateMap,
		},
	}
}

func grpcProxyKind() *kind {
	return &kind{
		name: "targetGrpcProxy", locking: fingerprintRequired,
		refs: []ref{urlMapRef}, required: []string{"urlMap"},
		saved: checkRulesInFront,
	}
}

func tcpProxyKind() *kind {
	return &kind{
		name: "targetTcpProxy", quota: "TARGET_TCP_PROXIES",
		refs: []ref{serviceRef}, required: []string{"service"},
		defaults: object{"proxyHeader": "NONE"},
		prepare:  checkProxyService,
		saved:    checkRulesInFront,
		actions:  map[string]action{"setBackendService": sets("service"), "setProxyHeader": sets("proxyHeader")},
	}
}

func sslProxyKind() *kind {
	k := tcpProxyKind()
	k.name, k.quota = "targetSslProxy", "TARGET_SSL_PROXIES"
	k.refs = append(k.refs, certificatesRef, sslPolicyRef)
	k.prepare = func(p *pendingResource) error { return cmp.Or(checkProxyService(p), checkProxyCertificates(p)) }
	k.actions["setSslCertificates"], k.actions["setSslPolicy"] = sets("sslCertificates"), sets("sslPolicy")
	k.actions["setCertificateMap"], k.saved = setCertificateMap, savedTLSProxy
	return k
}

func setCertificateMap(p *pendingResource, request input) error {
	if p.body["certificateMap"] = request.Body["certificateMap"]; request.Body.Str("certificateMap") == "" {
		delete(p.body, "certificateMap")
	}
	return nil
}

func savedTLSProxy(p *pendingResource) error {
	return cmp.Or(checkRulesInFront(p), p.issueCertificates())
}

func checkProxyService(p *pendingResource) error {
	protocol := p.read(p.body.Str("service"))["protocol"]
	return p.body.Check(protocol == "TCP" || protocol == "SSL", "service", "The backend service's protocol must be TCP or SSL.")
}

func checkProxyCertificates(p *pendingResource) error {
	b := p.body
	return cmp.Or(
		b.Check(b.Count("sslCertificates", "certificateMap", "serverTlsPolicy") > 0 && len(b.List("sslCertificates")) <= 15,
			"sslCertificates", "From 1 to 15 SSL certificates must be given."),
		b.Check(p.global() || b.Str("certificateMap") == "", "certificateMap", "Only a global proxy takes a certificate map."),
	)
}
