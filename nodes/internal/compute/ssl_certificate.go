package compute

import (
	"crypto/tls"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func sslCertificate() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.ssl_certificate",
		Locate: gce.InScope("sslCertificates"),
		Body:   certificateBody,
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, CreateFirst: true, Needed: awaitsSuccessor,
			Immutable: "name description certificate privateKey managed selfManaged type",
		},
		Import: []importer.Kind{{NodeType: "SslCertificate", List: "aggregated/sslCertificates", Model: compute.SslCertificate{}, Describe: importCertificate}},
	}
}

func certificateBody(s *lifecycle.Spec, ref gcp.Ref) any {
	if domains := words(s.Strings("domains")); len(domains) > 0 {
		if !isGlobal(ref) {
			s.Errorf("domains", "Google manages only global certificates; remove region, or give certificate and private_key")
		}
		if s.Has("certificate") || s.Has("private_key") {
			s.Errorf("domains", "give either domains, for a certificate that Google manages, or certificate and private_key")
		}
		return &compute.SslCertificate{Type: "MANAGED", Managed: &compute.SslCertificateManagedSslCertificate{Domains: domains}}
	}
	if s.Setting("managed") == nil && s.Setting("selfManaged") == nil {
		s.RequireUnlessSet("certificate", "certificate")
		s.RequireUnlessSet("private_key", "privateKey")
	}
	body := &compute.SslCertificate{Certificate: pemInput(s, "certificate")}
	if s.String("private_key.type") != "uploaded" {
		body.PrivateKey = pemInput(s, "private_key")
	} else if !s.Made() && !s.Offline() { // an import cannot read the key back
		s.Errorf("private_key", "a new certificate needs its key; give private_key as {type: file, data: PATH}")
	}
	s.Hide(body.PrivateKey)
	if body.Certificate != "" && body.PrivateKey != "" && fields.Known(body.Certificate+body.PrivateKey) {
		if _, err := tls.X509KeyPair([]byte(body.Certificate), []byte(body.PrivateKey)); err != nil {
			s.Errorf("certificate", "certificate and private_key are not a matching PEM pair (%v)", err)
		}
	}
	return body
}

// pemInput reads {type: text, data: PEM}, {type: file, data: PATH} or plain PEM.
func pemInput(s *lifecycle.Spec, input string) string {
	if text := s.String(input); text != "" || !s.Has(input) {
		return text
	}
	s.Require(input + ".data")
	if s.Choice(input+".type", "text", "file") == "file" {
		return s.File(input + ".data")
	}
	return s.Text(input + ".data")
}

func importCertificate(d *importer.Describer) {
	d.Region()
	d.Omit("selfManaged")
	if d.Copy("domains", "managed.domains"); d.Properties["domains"] != nil {
		d.Omit("certificate") // Google has issued it
		return
	}
	d.Properties["certificate"] = object{"type": "text", "data": d.Live["certificate"]}
	d.Properties["private_key"] = object{"type": "uploaded"}
	d.WarnOfSecret("its private key")
}
