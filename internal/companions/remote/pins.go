package remote

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Pins are the host keys that a deployment has met, in a known_hosts file that
// OpenSSH shares. Beside it is a record of the machines seen at each address.
type Pins struct{ Path string }

// OpenPins returns the deployment's pins, having dropped those of any address
// that has passed to a new machine among the subject's neighbours.
func OpenPins(subject *plugin.Subject) (Pins, error) {
	dir, err := filepath.Abs(subject.Environment.WorkDir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return Pins{}, err
	}
	pins := Pins{Path: filepath.Join(dir, "known_hosts")}
	return pins, pins.locked(func() error { return pins.meet(Machines(subject)) })
}

func (p Pins) locked(action func() error) error {
	lock := flock.New(p.Path + ".lock")
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("lock the pinned host keys: %w", err)
	}
	defer lock.Close()
	return action()
}

func (p Pins) meet(nodes []*plugin.Node) error {
	seen := map[string][]string{}
	if text, err := os.ReadFile(p.Path + ".machines"); err == nil {
		_ = json.Unmarshal(text, &seen) // without the record every pin simply stays
	}
	var moved []string
	changed := false
	for _, node := range nodes {
		// A cloud gives a rebuilt VM a new id, while its instance keeps the old one.
		identity := node.ID + "/" + plain.Text(node.Attributes["id"])
		for _, value := range []any{Address(node), node.Attributes["public_ip_address"], node.Attributes["name"]} {
			address, _ := value.(string)
			if address == "" || slices.Contains(seen[address], identity) {
				continue
			}
			if len(seen[address]) > 0 {
				moved = append(moved, address)
			}
			seen[address], changed = append(seen[address], identity), true
		}
	}
	if !changed {
		return nil
	}
	if err := p.forget(moved); err != nil {
		return err
	}
	return replaceFile(p.Path+".machines", []byte(plain.JSON(seen)))
}

func (p Pins) forget(hosts []string) error {
	text, err := p.read()
	if err != nil || len(hosts) == 0 {
		return err
	}
	var kept []byte
	for line := range bytes.Lines(text) {
		name, _, _ := strings.Cut(string(line), " ")
		if host, _, err := net.SplitHostPort(name); err == nil {
			name = host
		}
		if !slices.Contains(hosts, name) {
			kept = append(kept, line...)
		}
	}
	return replaceFile(p.Path, kept)
}

func replaceFile(path string, content []byte) error {
	if err := os.WriteFile(path+".new", content, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func (p Pins) read() ([]byte, error) {
	text, err := os.ReadFile(p.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

// keys returns the keys pinned for HOST:PORT.
func (p Pins) keys(address string) ([]ssh.PublicKey, error) {
	text, err := p.read()
	var keys []ssh.PublicKey
	for line := range bytes.Lines(text) {
		if _, hosts, key, _, _, err := ssh.ParseKnownHosts(line); err == nil && slices.Contains(hosts, pinName(address)) {
			keys = append(keys, key)
		}
	}
	return keys, err
}

func pinName(address string) string { return strings.ToLower(knownhosts.Normalize(address)) }

func (p Pins) add(address string, key ssh.PublicKey) error {
	return p.locked(func() error {
		if keys, err := p.keys(address); err != nil || len(keys) > 0 {
			return err
		}
		file, err := os.OpenFile(p.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		_, err = file.WriteString(pinName(address) + " " + string(ssh.MarshalAuthorizedKey(key)))
		return errors.Join(err, file.Close())
	})
}

// Mismatch is the error for a host that shows another key than the pinned one.
func (p Pins) Mismatch(host string) error {
	return fmt.Errorf("the host key of %s is not the one pinned at first contact; if the machine was rebuilt, delete its line from %s", host, p.Path)
}
