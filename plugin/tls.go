package plugin

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

// This file is the exchange of go-plugin's AutoMTLS, with P-256 keys. The library's own
// are P-521, which took a quarter of a small command's CPU. Either side works with either kind.

const (
	hostCertificateVariable = "PLUGIN_CLIENT_CERT"
	// certificateField is the place of the plugin's certificate in its handshake line.
	certificateField = 5
	peerName         = "localhost"
)

// newTLSConfig returns a configuration with a new certificate, which trusts no peer yet.
func newTLSConfig() (*tls.Config, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("make a key: %w", err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: peerName}, DNSNames: []string{peerName},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(30, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth, x509.ExtKeyUsageServerAuth},
		IsCA:        true, BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("make a certificate: %w", err)
	}
	peers := x509.NewCertPool()
	return &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		RootCAs:      peers, ClientCAs: peers, ClientAuth: tls.RequireAndVerifyClientCert,
		MinVersion: tls.VersionTLS12, ServerName: peerName,
	}, nil
}

// hostTLS returns the host's configuration, and the variable that tells the plugin its certificate.
// go-plugin adds the plugin's certificate to it, from the handshake line.
func hostTLS() (config *tls.Config, variable string, err error) {
	if config, err = newTLSConfig(); err != nil {
		return nil, "", err
	}
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: config.Certificates[0].Certificate[0]})
	return config, hostCertificateVariable + "=" + string(certificate), nil
}

// pluginTLS returns the plugin's configuration, or nil for a host that asks for no TLS.
func pluginTLS() (*tls.Config, error) {
	host := os.Getenv(hostCertificateVariable)
	if host == "" {
		return nil, nil
	}
	config, err := newTLSConfig()
	if err != nil {
		return nil, err
	}
	if !config.ClientCAs.AppendCertsFromPEM([]byte(host)) {
		return nil, errors.New(hostCertificateVariable + " holds no certificate")
	}
	return config, announce(config.Certificates[0].Certificate[0])
}

// announce puts a certificate into the handshake line, where go-plugin writes only one of its own making.
// That line is all that the library prints before it replaces os.Stdout itself.
func announce(certificate []byte) error {
	printed, writer, err := os.Pipe()
	if err != nil {
		return fmt.Errorf("make a pipe for the handshake: %w", err)
	}
	stdout := os.Stdout
	os.Stdout = writer
	go func() {
		for lines := bufio.NewScanner(printed); lines.Scan(); {
			fields := strings.Split(lines.Text(), "|")
			if len(fields) > certificateField {
				fields[certificateField] = base64.RawStdEncoding.EncodeToString(certificate)
			}
			fmt.Fprintln(stdout, strings.Join(fields, "|"))
		}
	}()
	return nil
}
