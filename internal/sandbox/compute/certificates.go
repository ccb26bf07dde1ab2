package compute

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/tls"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func certificateKind() *kind {
	return &kind{name: "sslCertificate", quota: "SSL_CERTIFICATES", defaults: object{"type": "SELF_MANAGED"}, prepare: prepareCertificate}
}

func prepareCertificate(p *pendingResource) error {
	b := p.body
	if b["type"] == "MANAGED" {
		return prepareManagedCertificate(p)
	}
	certificate, key := cmp.Or(b.Str("selfManaged.certificate"), b.Str("certificate")), cmp.Or(b.Str("selfManaged.privateKey"), b.Str("privateKey"))
	delete(b, "privateKey")
	b["certificate"], b["selfManaged"] = certificate, object{"certificate": certificate}
	if err := cmp.Or(b.Check(!b.Has("managed"), "type", "A managed certificate must have the type MANAGED."), b.Require("certificate")); err != nil {
		return err
	}
	pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
	if err != nil {
		// The library's message can quote the input, which may be a key.
		return core.BadRequest("sslCertificateCouldNotParseCert", "The SSL certificate and its key could not be parsed as PEM, or do not match.")
	}
	rsaKey, _ := pair.PrivateKey.(*rsa.PrivateKey)
	ecKey, _ := pair.PrivateKey.(*ecdsa.PrivateKey)
	if (rsaKey == nil || rsaKey.N.BitLen() < 2048) && ecKey == nil {
		return core.BadRequest("sslCertificateUnsupportedKey", "The SSL key must be RSA of at least 2048 bits, or ECDSA.")
	}
	b["expireTime"], b["subjectAlternativeNames"] = timestamp(pair.Leaf.NotAfter), core.AsList(pair.Leaf.DNSNames)
	return nil
}

// prepareManagedCertificate leaves it PROVISIONING, as GCP does until public DNS points at the load balancer.
func prepareManagedCertificate(p *pendingResource) error {
	b, status := p.body, object{}
	for _, domain := range b.Strings("managed.domains") {
		if !strings.Contains(strings.Trim(domain, "."), ".") || strings.ContainsAny(domain, "* /") {
			return core.Invalid("managed.domains", domain, "Must be a domain name with no wildcard.")
		}
		status[domain] = "PROVISIONING"
	}
	b.Ensure("managed").Merge(object{"status": "PROVISIONING", "domainStatus": status})
	return cmp.Or(
		b.Require("managed.domains"),
		b.Check(p.global() && b.Count("certificate", "privateKey", "selfManaged") == 0, "type", "A managed certificate is global and takes no PEM data."),
	)
}
