package keypair

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// existingKey reads the runtime properties of an external key from its files.
func existingKey(s *lifecycle.Spec) object {
	var private, public string
	if s.Has("private_key_path") {
		private = s.File("private_key_path")
		s.Hide(private)
	}
	user, input := s.Text("user"), "public_key_path"
	if !s.Has(input) && !s.Has("private_key_path") {
		input = "resource_id"
	}
	switch {
	case s.Has(input):
		public = strings.TrimSpace(s.File(input))
		if !fields.Known(public) {
			user = cmp.Or(user, fields.Unknown)
		} else if _, comment, _, _, err := ssh.ParseAuthorizedKey([]byte(public)); err != nil && public != "" {
			s.Errorf(input, "the file in %s does not hold a public key in OpenSSH form", input)
		} else if user == "" {
			user, _, _ = strings.Cut(comment, "@")
		}
	case !s.Has("private_key_path"):
		s.Errorf("public_key_path", "an existing key needs public_key_path or private_key_path")
	case !fields.Known(private):
		public = fields.Unknown
	case private != "":
		var err error
		if public, err = PublicHalf(private); err != nil {
			s.Errorf("private_key_path", "private_key_path: %v", err)
		}
	}
	if user == "" && public != "" && fields.Known(public) {
		s.Errorf("user", "the public key has no user in its comment; set user")
	}
	return object{"user": user, privateKeyAttribute: private, publicKeyAttribute: public}
}

// PublicHalf returns the public key of a private one, in OpenSSH form.
func PublicHalf(private string) (string, error) {
	signer, err := ssh.ParsePrivateKey([]byte(private))
	if err != nil {
		return "", fmt.Errorf("the file is not a private key without a passphrase: %w", err)
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(signer.PublicKey()))), nil
}
