package compute

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/tls"
	"maps"
	"slices"
	"strings"
	"time"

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

// prepareManagedCertificate leaves it PROVISIONING, as GCP does at least until a proxy has it.
func prepareManagedCertificate(p *pendingResource) error {
	b, status, state := p.body, object{}, cmp.Or(p.body.Str("managed.status"), "PROVISIONING")
	for _, domain := range b.Strings("managed.domains") {
		if !strings.Contains(strings.Trim(domain, "."), ".") || strings.ContainsAny(domain, "* /") {
			return core.Invalid("managed.domains", domain, "Must be a domain name with no wildcard.")
		}
		status[domain] = domainStates[state]
	}
	b.Ensure("managed").Merge(object{"status": state, "domainStatus": status})
	if state == "ACTIVE" {
		b.Fill(object{"subjectAlternativeNames": b.Get("managed.domains"), "expireTime": timestamp(time.Now().AddDate(0, 0, 90))})
	}
	return cmp.Or(
		b.Require("managed.domains"),
		b.Check(p.global() && b.Count("certificate", "privateKey", "selfManaged") == 0, "type", "A managed certificate is global and takes no PEM data."),
	)
}

// domainStates gives the status of a managed certificate's domains for each status of its own.
var domainStates = map[string]string{
	"PROVISIONING": "PROVISIONING", "ACTIVE": "ACTIVE", "PROVISIONING_FAILED": "FAILED_NOT_VISIBLE",
	"PROVISIONING_FAILED_PERMANENTLY": "FAILED_NOT_VISIBLE", "RENEWAL_FAILED": "FAILED_NOT_VISIBLE",
}

// issueCertificates has the managed certificates of a proxy become active. GCP also waits for public DNS.
func (p *pendingResource) issueCertificates() error {
	for _, url := range p.body.Strings("sslCertificates") {
		switch {
		case p.read(url).Get("managed.status") != "PROVISIONING":
		case p.Config.Latency > 0:
			p.later(verbIssue, unlink(url), 0)
		default:
			if err := p.issue(unlink(url)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *cloud) issue(path string) error {
	if c.Enabled(SlowCertificates) || c.First(path) == "" || c.read(path).Get("managed.status") != "PROVISIONING" {
		return nil
	}
	return c.setCertificateStatus(path, "ACTIVE")
}

func (c *cloud) setCertificateStatus(path, status string) error {
	return c.change(path, func(p *pendingResource) error {
		if p.body["type"] != "MANAGED" || domainStates[status] == "" {
			return core.BadRequest("invalid", "Only a managed certificate has a status, and it is one of %s.", strings.Join(slices.Sorted(maps.Keys(domainStates)), ", "))
		}
		p.body.Obj("managed")["status"] = status
		return nil
	})
}

// SetCertificateStatus gives a managed certificate a status.
func SetCertificateStatus(c *core.Cloud, project, name, status string) error {
	return c.Transact(func() error {
		return c.Service("compute").(service).setCertificateStatus(target{project, "global", "sslCertificates", name}.path(), status)
	})
}
