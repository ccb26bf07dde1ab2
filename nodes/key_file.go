package nodes

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// keyFilePath returns where a new private key is written, or "" for nowhere.
func keyFilePath(s *lifecycle.Spec) string {
	switch given := s.Text("private_key_path"); {
	case given == "" || !fields.Known(given):
		return given
	case s.Environment.Rehearsal:
		return filepath.Join(s.Environment.WorkDir, "keys", s.Node.ID, filepath.Base(given))
	}
	return s.Path("private_key_path")
}

type keyFileState int

const (
	noFile keyFileState = iota
	ownFile
	foreignFile
)

// stateOfKeyFile goes by content: a file is ours only while it holds the key in the note.
func stateOfKeyFile(file string, note object) keyFileState {
	if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) {
		return noFile
	}
	if content, err := userfile.Read(file); err == nil && note["digest"] == keyDigest(content) {
		return ownFile
	}
	return foreignFile
}

func keyDigest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func keyFileClash(file string) error {
	return fmt.Errorf("%s already exists and is never overwritten; choose another private_key_path, or set use_external_resource: true to use that key", file)
}

func draftOf(file string, note object) string {
	return fmt.Sprintf("%s.%.8s.tmp", file, note["digest"])
}

// writeKeyFile links a finished draft into place, which is atomic and, unlike a
// rename, fails if the name is taken.
func writeKeyFile(file, private string, note object) error {
	draft := draftOf(file, note)
	defer os.Remove(draft)
	if stateOfKeyFile(file, note) == ownFile {
		return nil
	}
	err := os.MkdirAll(filepath.Dir(file), 0o700)
	if err == nil {
		err = os.WriteFile(draft, []byte(private), 0o600)
	}
	if err == nil {
		err = os.Link(draft, file)
	}
	if errors.Is(err, fs.ErrExist) {
		return keyFileClash(file)
	} else if err != nil {
		return fmt.Errorf("write the private key: %w", err)
	}
	return nil
}

func removeKeyFile(note object) error {
	file := fields.String(note, "path")
	if file == "" {
		return nil
	}
	err := os.Remove(draftOf(file, note))
	if stateOfKeyFile(file, note) == ownFile {
		err = os.Remove(file)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("remove the private key: %w", err)
	}
	return nil
}
