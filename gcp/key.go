package gcp

import (
	"context"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// key is a credentials document: any kind that gcloud writes, or a bare token.
type key map[string]any

func (k key) field(name string) string {
	text, _ := k[name].(string)
	return text
}

// readKey reads any form of auth. It returns nil if none is given. No error
// quotes the value, which may be a mangled secret.
func readKey(auth any, dir string) (key, error) {
	switch auth := auth.(type) {
	case nil:
		return nil, nil
	case map[string]any:
		if wrapped, found := auth["value"]; found {
			return readKey(wrapped, dir)
		}
		if len(auth) == 0 {
			return nil, nil
		}
		return maps.Clone(auth), nil
	case string:
		text := strings.TrimSpace(auth)
		if text == "" {
			return nil, nil
		}
		if strings.HasPrefix(text, "{") {
			return parseKey([]byte(text))
		}
		return readKeyFile(text, dir)
	}
	return nil, errors.New("auth must be a key's JSON text, its fields as a map, or the path of its file")
}

func readKeyFile(path, dir string) (key, error) {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		home, _ := os.UserHomeDir() // without a home the read fails, which says enough
		path = filepath.Join(home, rest)
	}
	if beside := filepath.Join(dir, path); !filepath.IsAbs(path) {
		if info, err := os.Stat(beside); err == nil && !info.IsDir() {
			path = beside
		}
	}
	content, err := userfile.ReadText(path)
	if err != nil {
		return nil, fmt.Errorf("auth is neither JSON nor the path of a readable key file (%w)", err)
	}
	return parseKey(content)
}

func parseKey(text []byte) (key, error) {
	var parsed key
	if json.Unmarshal(text, &parsed) != nil || parsed == nil {
		return nil, errors.New("the key is not valid JSON; it may be cut short, so give the whole key file again")
	}
	return parsed, nil
}

// tokens checks the key offline, and returns the source that signs in with it.
func (k key) tokens(ctx context.Context) (oauth2.TokenSource, error) {
	kind := google.CredentialsType(k.field("type"))
	switch {
	case kind != "":
	case k.field("private_key") != "":
		kind = google.ServiceAccount
	case k.field("refresh_token") != "":
		kind = google.AuthorizedUser
	case k.field("access_token") != "":
		return oauth2.StaticTokenSource(&oauth2.Token{AccessToken: strings.TrimSpace(k.field("access_token"))}), nil
	default:
		return nil, errors.New("auth has no private_key, refresh_token or access_token; give the whole key file")
	}
	document := maps.Clone(k)
	document["type"] = kind
	if kind == google.ServiceAccount {
		if err := document.repairServiceAccount(); err != nil {
			return nil, err
		}
	}
	text, err := json.Marshal(document)
	if err != nil {
		return nil, fmt.Errorf("encode the key: %w", err)
	}
	credentials, err := google.CredentialsFromJSONWithType(ctx, text, kind, cloudScope)
	if err != nil {
		return nil, fmt.Errorf("auth is not a usable key: %w", err)
	}
	return credentials.TokenSource, nil
}

// repairServiceAccount undoes what passing through YAML and shells does to a key.
func (k key) repairServiceAccount() error {
	if k.field("client_email") == "" {
		return errors.New("the service account key has no client_email; give the whole key file")
	}
	for _, name := range []string{"client_id", "private_key_id"} {
		if k.field(name) == "" { // unquoted, these read as numbers; signing in needs neither
			delete(k, name)
		}
	}
	text := strings.ReplaceAll(k.field("private_key"), `\n`, "\n")
	k["private_key"] = text
	if block, _ := pem.Decode([]byte(text)); block != nil {
		if _, err := x509.ParsePKCS8PrivateKey(block.Bytes); err == nil {
			return nil
		}
		if _, err := x509.ParsePKCS1PrivateKey(block.Bytes); err == nil {
			return nil
		}
	}
	return errors.New("the service account's private_key is not a whole PEM key; it may be cut short, so copy it again from the key file")
}

func (k key) secrets() []string {
	var secrets []string
	for _, name := range []string{"private_key", "client_secret", "refresh_token", "access_token"} {
		if value := k.field(name); value != "" {
			secrets = append(secrets, value)
		}
	}
	if source, found := k["source_credentials"].(map[string]any); found {
		secrets = append(secrets, key(source).secrets()...)
	}
	return secrets
}

// inlineSecrets returns what must be hidden of auth as the blueprint has it:
// JSON text is hidden whole, since it spells a key with escapes.
func inlineSecrets(auth any) []string {
	switch auth := auth.(type) {
	case string:
		if strings.HasPrefix(strings.TrimSpace(auth), "{") {
			return []string{auth}
		}
	case map[string]any:
		return inlineSecrets(auth["value"])
	}
	return nil
}
