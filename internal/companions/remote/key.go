package remote

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// KeyText returns the private key that value is, in the form that OpenSSH
// reads. It returns false if value is not a key, and so should be a path.
func KeyText(value string) (string, bool) {
	if !strings.Contains(value, "PRIVATE KEY") {
		return "", false
	}
	return strings.TrimSpace(strings.NewReplacer(`\n`, "\n", "\r", "").Replace(value)) + "\n", true
}

// KeyPath finds the file of a private key.
func KeyPath(env plugin.Environment, value string) (string, error) {
	if path := files.Resolve(env, value); files.Exists(path) {
		return path, nil
	}
	if len(value) > 200 || strings.Contains(value, "\n") {
		return "", errors.New("the private key is neither a whole PEM text nor the path of a file")
	}
	return "", fmt.Errorf("there is no key file %s; give the path of a private key, or the key itself", value)
}

// CheckKey says what is wrong with the text of a private key. One that needs a
// passphrase is in order.
func CheckKey(text string) error {
	var locked *ssh.PassphraseMissingError
	if _, err := ssh.ParsePrivateKey([]byte(text)); err != nil && !errors.As(err, &locked) {
		return errDamagedKey
	}
	return nil
}

var errDamagedKey = errors.New("the private key is damaged or cut short; give all of it, from its BEGIN line to its END line")

func (t *Target) signer(env plugin.Environment, key string) (ssh.Signer, error) {
	text, isText := KeyText(key)
	if !isText {
		path, err := KeyPath(env, key)
		if err != nil {
			return nil, err
		}
		content, err := userfile.ReadText(path)
		if err != nil {
			return nil, fmt.Errorf("read the key file %s: %w", path, err)
		}
		text = string(content)
	}
	if err := CheckKey(text); err != nil {
		return nil, err
	}
	if signer, err := ssh.ParsePrivateKey([]byte(text)); err == nil {
		return signer, nil
	}
	signer, err := ssh.ParsePrivateKeyWithPassphrase([]byte(text), []byte(cmp.Or(t.Passphrase, t.Password)))
	if err != nil {
		return nil, errors.New("the private key is encrypted, and the passphrase is missing or wrong")
	}
	return signer, nil
}
