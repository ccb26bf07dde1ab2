package keypair

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/gcp-provision/gcp-provision/internal/keyfile"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// keyFilePath returns where a new private key is written, or "" for nowhere.
func keyFilePath(s *lifecycle.Spec) string {
	switch given := s.Text("private_key_path"); {
	case given == "" || !fields.Known(given):
		return given
	case keyfile.Diverted(s.Subject):
		return keyfile.InRehearsal(s.Subject, given)
	}
	return s.Path("private_key_path")
}

// keyFile returns the file at a path, which is ours only while it holds the key in the note.
func keyFile(path string, note object) keyfile.File {
	return keyfile.File{Path: path, Digest: fields.String(note, "digest")}
}

func keyFileClash(file string) error {
	return fmt.Errorf("%s already exists and is never overwritten; choose another private_key_path, or set use_external_resource: true to use that key", file)
}

func writeKeyFile(file, private string, note object) error {
	err := keyFile(file, note).Write(private, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return keyFileClash(file)
	}
	return err
}

func removeKeyFile(note object) error { return keyFile(fields.String(note, "path"), note).Remove() }
