// Package keypair holds the KeyPair type, which calls no API.
package keypair

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/keyfile"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Type returns the node type. Its note says whether the key is external and, if we wrote a file,
// its path and digest. The key itself is in the runtime properties.
func Type() *lifecycle.Type {
	return &lifecycle.Type{
		Module:  "compute.keypair",
		Kind:    lifecycle.Kind{Conventions: gce.Resources},
		Propose: proposeKeyPair,
		Inherit: inheritKeyPair,
		Tasks:   map[string]lifecycle.Task{"create": createKeyPair, "delete": deleteKeyPair},
	}
}

type object = lifecycle.Object

const (
	privateKeyAttribute = "gcp_private_key"
	publicKeyAttribute  = "gcp_public_key"
	keyBits             = 2048
)

func createKeyPair(ctx context.Context, r *lifecycle.Run) error {
	if r.External() {
		r.SetAttributes(existingKey(r.Spec))
		if err := r.Err(); err != nil {
			return err
		}
		return r.SaveNote(ctx, object{"external": true})
	}
	r.Require("user")
	private := r.Self().String(privateKeyAttribute)
	if r.Note() == nil || private == "" {
		key, err := rsa.GenerateKey(rand.Reader, keyBits)
		if err != nil {
			return fmt.Errorf("generate a key: %w", err)
		}
		private = string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	}
	r.Hide(private)
	public, err := PublicHalf(private)
	if err := cmp.Or(r.Err(), err); err != nil {
		return err
	}
	file := keyFilePath(r.Spec)
	if r.Note()["path"] != file {
		if err := removeKeyFile(r.Note()); err != nil {
			return err
		}
	}
	// The key is durable before its file exists, so no crash leaves a file that nothing accounts for.
	r.SetAttributes(object{"user": r.Text("user"), "private_key_path": file, privateKeyAttribute: private, publicKeyAttribute: public})
	note := object{"external": false, "path": file, "digest": keyfile.Digest([]byte(private))}
	if err := r.SaveNote(ctx, note); err != nil || file == "" {
		return err
	}
	return writeKeyFile(file, private, note)
}

// inheritKeyPair keeps the key that Cloudify made. Its file may be on a Manager, and is ours only if it is here.
func inheritKeyPair(s *lifecycle.Spec) (note, attributes object) {
	private := s.Self().String(privateKeyAttribute)
	if s.Hide(private); s.External() {
		return object{"external": true}, existingKey(s)
	}
	file := keyFilePath(s)
	note = object{"external": false, "path": "", "digest": keyfile.Digest([]byte(private))}
	if keyFile(file, note).IsOurs() {
		note["path"] = file
	} else if file != "" {
		s.Warnf("private_key_path", "the private key is not in %s on this machine; copy it there from where Cloudify ran, if you need it", file)
	}
	return note, object{"private_key_path": file}
}

func deleteKeyPair(ctx context.Context, r *lifecycle.Run) error {
	if !r.Keeps() {
		if mutation.IsSealed(r.Note()) {
			r.Host.Log(plugin.LevelWarning, "without the state's key its key file cannot be found; delete private_key_path by hand")
		}
		if err := removeKeyFile(r.Note()); err != nil {
			return err
		}
	}
	r.ClearAttributes()
	return r.SaveNote(ctx, nil)
}
