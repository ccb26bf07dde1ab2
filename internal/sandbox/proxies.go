package sandbox

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/tls"
	"strings"
)

var (
	urlMapRef       = ref{field: "urlMap", to: "urlMaps", local: true}
	serviceRef      = ref{field: "service", to: "backendServices", local: true}
	certificatesRef = ref{field: "sslCertificates", to: "sslCertificates", local: true}
	sslPolicyRef    = ref{field: "sslPolicy", to: "sslPolicies"}
)

func httpProxyKind() *kind {
	return &kind{
		name: "targetHttpProxy", quota: "TARGET_HTTP_PROXIES", locking: fingerprintRequired,
		refs: []ref{urlMapRef}, required: []string{"urlMap"},
		actions: map[string]action{"setUrlMap": sets("urlMap")},
	}
}

func httpsProxyKind() *kind {
	return &kind{
		name: "targetHttpsProxy", quota: "TARGET_HTTPS_PROXIES", locking: fingerprintRequired,
		refs: []ref{urlMapRef, certificatesRef, sslPolicyRef}, required: []string{"urlMap"},
		defaults: object{"quicOverride": "NONE", "tlsEarlyData": "DISABLED"},
		prepare:  checkProxyCertificates,
		actions: map[string]action{
			"setUrlMap": sets("urlMap"), "setSslCertificates": sets("sslCertificates"),
			"setQuicOverride": sets("quicOverride"), "setSslPolicy": sets("sslPolicy"),
		},
	}
}

func tcpProxyKind() *kind {
	return &kind{
		name: "targetTcpProxy", quota: "TARGET_TCP_PROXIES",
		refs: []ref{serviceRef}, required: []string{"service"},
		defaults: object{"proxyHeader": "NONE"},
		prepare:  checkProxyService,
		actions:  map[string]action{"setBackendService": sets("service"), "setProxyHeader": sets("proxyHeader")},
	}
}

func sslProxyKind() *kind {
	k := tcpProxyKind()
	k.name, k.quota = "targetSslProxy", "TARGET_SSL_PROXIES"
	k.refs = append(k.refs, certificatesRef, sslPolicyRef)
	k.prepare = func(d *draft) error { return cmp.Or(checkProxyService(d), checkProxyCertificates(d)) }
	k.actions["setSslCertificates"], k.actions["setSslPolicy"] = sets("sslCertificates"), sets("sslPolicy")
	return k
}

func checkProxyService(d *draft) error {
	protocol := d.read(d.body.str("service"))["protocol"]
	return d.body.demand(protocol == "TCP" || protocol == "SSL", "service", "The backend service's protocol must be TCP or SSL.")
}

func checkProxyCertificates(d *draft) error {
	b := d.body
	return b.demand(b.count("sslCertificates", "certificateMap", "serverTlsPolicy") > 0 && len(b.list("sslCertificates")) <= 15,
		"sslCertificates", "From 1 to 15 SSL certificates must be given.")
}

func certificateKind() *kind {
	return &kind{name: "sslCertificate", quota: "SSL_CERTIFICATES", defaults: object{"type": "SELF_MANAGED"}, prepare: prepareCertificate}
}

func prepareCertificate(d *draft) error {
	b := d.body
	if b["type"] == "MANAGED" {
		return prepareManagedCertificate(d)
	}
	certificate, key := cmp.Or(b.str("selfManaged.certificate"), b.str("certificate")), cmp.Or(b.str("selfManaged.privateKey"), b.str("privateKey"))
	delete(b, "privateKey")
	b["certificate"], b["selfManaged"] = certificate, object{"certificate": certificate}
	if err := cmp.Or(b.demand(!b.has("managed"), "type", "A managed certificate must have the type MANAGED."), b.require("certificate")); err != nil {
		return err
	}
	pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
	if err != nil {
		// The library's message can quote the input, which may be a key.
		return badRequest("sslCertificateCouldNotParseCert", "The SSL certificate and its key could not be parsed as PEM, or do not match.")
	}
	rsaKey, _ := pair.PrivateKey.(*rsa.PrivateKey)
	ecKey, _ := pair.PrivateKey.(*ecdsa.PrivateKey)
	if (rsaKey == nil || rsaKey.N.BitLen() < 2048) && ecKey == nil {
		return badRequest("sslCertificateUnsupportedKey", "The SSL key must be RSA of at least 2048 bits, or ECDSA.")
	}
	b["expireTime"], b["subjectAlternativeNames"] = computeTime(pair.Leaf.NotAfter), asList(pair.Leaf.DNSNames)
	return nil
}

// prepareManagedCertificate leaves it PROVISIONING, as GCP does until public DNS points at the load balancer.
func prepareManagedCertificate(d *draft) error {
	b, status := d.body, object{}
	for _, domain := range b.strings("managed.domains") {
		if !strings.Contains(strings.Trim(domain, "."), ".") || strings.ContainsAny(domain, "* /") {
			return invalid("managed.domains", domain, "Must be a domain name with no wildcard.")
		}
		status[domain] = "PROVISIONING"
	}
	b.ensure("managed").merge(object{"status": "PROVISIONING", "domainStatus": status})
	return cmp.Or(
		b.require("managed.domains"),
		b.demand(d.global() && b.count("certificate", "privateKey", "selfManaged") == 0, "type", "A managed certificate is global and takes no PEM data."),
	)
}
