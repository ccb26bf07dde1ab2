package daytwo

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"testing"
	"time"
)

// newCertificate returns a self-signed certificate and its key.
func newCertificate(t testing.TB) (certificate, key string) {
	t.Helper()
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	described := &x509.Certificate{DNSNames: []string{"www.example.com"}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(0, 3, 0)}
	signed, signErr := x509.CreateCertificate(rand.Reader, described, described, private.Public(), private)
	encoded, encodeErr := x509.MarshalPKCS8PrivateKey(private)
	if err := errors.Join(signErr, encodeErr); err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})),
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
}

// writeCertificate writes a new pair to NAME.crt and NAME.key, and returns the certificate.
func (d *deployment) writeCertificate(name string) string {
	d.T.Helper()
	certificate, key := newCertificate(d.T)
	d.Write(name+".crt", certificate)
	d.Write(name+".key", key)
	return certificate
}

// writeImage writes a disk image whose content is its name.
func (d *deployment) writeImage(name string) {
	d.T.Helper()
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	headerErr := archive.WriteHeader(&tar.Header{Name: "disk.raw", Mode: 0o644, Size: int64(len(name)), Format: tar.FormatGNU})
	_, writeErr := archive.Write([]byte(name))
	if err := errors.Join(headerErr, writeErr, archive.Close(), zipper.Close()); err != nil {
		d.T.Fatal(err)
	}
	d.Write(name, packed.String())
}
