package state

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"filippo.io/age"

	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

const keyVariable = "PROVISION_STATE_KEY"

var errNoKey = errors.New("no key at hand opens it")

// Keyring holds the age keys that seal secrets. The first one seals, and all
// of them open. It is safe for concurrent use.
type Keyring struct {
	given string
	// path is empty if the user has no configuration folder.
	path string

	mu   sync.Mutex
	keys []*age.X25519Identity
}

// NewKeyring returns the keys in PROVISION_STATE_KEY, or else those in the
// user's key file, which is made when a secret first needs sealing.
func NewKeyring() *Keyring {
	k := &Keyring{given: strings.TrimSpace(os.Getenv(keyVariable))}
	if dir, err := os.UserConfigDir(); err == nil {
		k.path = filepath.Join(dir, "provision", "state.key")
	}
	return k
}

// Source says where the keys are looked for.
func (k *Keyring) Source() string {
	if k.given != "" || k.path == "" {
		return keyVariable
	}
	return k.path
}

// load returns the keys. With create there is at least one.
func (k *Keyring) load(create bool) ([]*age.X25519Identity, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.keys != nil {
		return k.keys, nil
	}
	text := k.given
	if text == "" {
		data, err := userfile.ReadText(k.path)
		if errors.Is(err, fs.ErrNotExist) {
			if !create {
				return nil, nil
			}
			data, err = k.createFile()
		}
		if err != nil {
			return nil, fmt.Errorf("get the state's key: %w; fix that, or set %s to a key made by age-keygen", err, keyVariable)
		}
		text = string(data)
	}
	if k.keys = parseKeys(text); k.keys == nil {
		return nil, fmt.Errorf("%s does not hold a valid key: it needs a line that starts with AGE-SECRET-KEY-1, "+
			"from the state.key of whoever made the state, or from age-keygen for a new state", k.Source())
	}
	return k.keys, nil
}

// parseKeys returns nil for a bad key, with no error that might quote it.
func parseKeys(text string) (keys []*age.X25519Identity) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		for _, word := range strings.Fields(line) {
			key, err := age.ParseX25519Identity(word)
			if err != nil {
				return nil
			}
			keys = append(keys, key)
		}
	}
	return keys
}

func (k *Keyring) createFile() ([]byte, error) {
	if k.path == "" {
		return nil, errors.New("there is no home directory to keep it in")
	}
	key, err := age.GenerateX25519Identity()
	if err != nil {
		return nil, err
	}
	return createOnce(k.path, []byte(key.String()+"\n"))
}

// createOnce makes a file unless another run just has, and returns what it holds.
func createOnce(path string, data []byte) ([]byte, error) {
	if err := makeFolder(filepath.Dir(path)); err != nil {
		return nil, err
	}
	if err := writeFile(path, contentOf(data), linkFile); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// encrypt seals to the first key, which becomes the owner unless the present
// owner is somebody else's key; then it seals to both.
func (k *Keyring) encrypt(plain []byte, owner string) (blob []byte, newOwner string, err error) {
	keys, err := k.load(true)
	if err != nil {
		return nil, "", err
	}
	recipients := []age.Recipient{keys[0].Recipient()}
	if owner == "" || slices.ContainsFunc(keys, func(key *age.X25519Identity) bool { return key.Recipient().String() == owner }) {
		owner = keys[0].Recipient().String()
	} else {
		other, err := age.ParseX25519Recipient(owner)
		if err != nil {
			return nil, "", err
		}
		recipients = append(recipients, other)
	}
	var sealed bytes.Buffer
	out, err := age.Encrypt(&sealed, recipients...)
	if err != nil {
		return nil, "", err
	}
	_, err = out.Write(plain)
	err = errors.Join(err, out.Close())
	return sealed.Bytes(), owner, err
}

func (k *Keyring) decrypt(blob []byte) ([]byte, error) {
	keys, err := k.load(false)
	if err != nil {
		return nil, err
	} else if len(keys) == 0 {
		return nil, errNoKey
	}
	identities := make([]age.Identity, len(keys))
	for i, key := range keys {
		identities[i] = key
	}
	plain, err := age.Decrypt(bytes.NewReader(blob), identities...)
	if _, wrongKey := errors.AsType[*age.NoIdentityMatchError](err); wrongKey {
		return nil, errNoKey
	} else if err != nil {
		return nil, fmt.Errorf("open sealed secrets: %w", err)
	}
	return io.ReadAll(plain)
}
