package nodes

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// A KeyPair's note says whether the key is external and, if we wrote a file,
// its path and digest. The key itself is in the runtime properties.
func keyPair() *lifecycle.Type {
	return &lifecycle.Type{
		Module:  "compute.keypair",
		Propose: proposeKeyPair,
		Tasks:   map[string]lifecycle.Task{"create": createKeyPair, "delete": deleteKeyPair},
	}
}

const (
	privateKeyAttribute = "gcp_private_key"
	publicKeyAttribute  = "gcp_public_key"
	keyBits             = 2048
)

func proposeKeyPair(s *lifecycle.Spec, goal plugin.Goal) plugin.Proposal {
	note, proposal := s.Note(), plugin.Proposal{}
	wanted := object{privateKeyAttribute: fields.Unknown, publicKeyAttribute: fields.Unknown}
	switch {
	case note == nil:
		proposal.Action = plugin.ActionCreate
	case goal == plugin.GoalReplace || note["external"] != s.External():
		proposal.Action = plugin.ActionReplace
	default:
		wanted = object{}
	}
	if s.External() {
		wanted = existingKey(s)
	} else {
		s.Require("user")
		file := keyFilePath(s)
		wanted["user"], wanted["private_key_path"] = s.Text("user"), file
		if file != "" && fields.Known(file) {
			proposal.Claim = "file:" + file
			if state := stateOfKeyFile(file, note); state == foreignFile && !s.Offline() {
				proposal.Clash = keyFileClash(file).Error()
			} else if state == noFile && note != nil && note["path"] == file && proposal.Action == plugin.ActionNone {
				proposal.Fields = append(proposal.Fields, plugin.FieldChange{Path: "private key file", New: file, Drift: true})
			}
		}
	}
	for _, name := range []string{"user", "private_key_path", publicKeyAttribute} {
		if old := s.Node.Attributes[name]; proposal.Action == plugin.ActionNone && wanted[name] != nil && wanted[name] != old {
			proposal.Fields = append(proposal.Fields, plugin.FieldChange{Path: name, Old: old, New: fields.ToContract(wanted[name])})
		}
	}
	if len(proposal.Fields) > 0 {
		proposal.Action = plugin.ActionUpdate
	}
	if proposal.Action != plugin.ActionNone {
		proposal.Attributes = fields.ToContract(wanted).(object)
	}
	return proposal
}

// existingKey reads the runtime properties of an external key from its files.
func existingKey(s *lifecycle.Spec) object {
	var private, public string
	if s.Has("private_key_path") {
		private = s.File("private_key_path")
		s.Hide(private)
	}
	user := s.Text("user")
	switch {
	case s.Has("public_key_path"):
		public = strings.TrimSpace(s.File("public_key_path"))
		if _, comment, _, _, err := ssh.ParseAuthorizedKey([]byte(public)); err != nil && public != "" {
			s.Errorf("public_key_path", "public_key_path does not hold a public key in OpenSSH form")
		} else if user == "" {
			user, _, _ = strings.Cut(comment, "@")
		}
	case !s.Has("private_key_path"):
		s.Errorf("public_key_path", "an existing key needs public_key_path or private_key_path")
	case !fields.Known(private):
		public = fields.Unknown
	case private != "":
		var err error
		if public, err = publicHalf(private); err != nil {
			s.Errorf("private_key_path", "private_key_path: %v", err)
		}
	}
	if user == "" && public != "" && fields.Known(public) {
		s.Errorf("user", "the public key has no user in its comment; set user")
	}
	return object{"user": user, privateKeyAttribute: private, publicKeyAttribute: public}
}

func publicHalf(private string) (string, error) {
	signer, err := ssh.ParsePrivateKey([]byte(private))
	if err != nil {
		return "", fmt.Errorf("the file is not a private key without a passphrase: %w", err)
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(signer.PublicKey()))), nil
}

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
	public, err := publicHalf(private)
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
	note := object{"external": false, "path": file, "digest": keyDigest([]byte(private))}
	if err := r.SaveNote(ctx, note); err != nil || file == "" {
		return err
	}
	return writeKeyFile(file, private, note)
}

func deleteKeyPair(ctx context.Context, r *lifecycle.Run) error {
	if !r.Keeps() {
		if err := removeKeyFile(r.Note()); err != nil {
			return err
		}
	}
	r.ClearAttributes()
	return r.SaveNote(ctx, nil)
}
