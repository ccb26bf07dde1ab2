// Package keyfile writes and removes the key files that a deployment owns. A file
// is ours only while it holds what we meant to write, so no other is ever touched.
package keyfile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// File is a key file as it is recorded, before it is written.
type File struct {
	Path string
	// Digest is the content's, from [Digest], or the start of that.
	Digest string
}

// Digest returns the SHA-256 of a content, in hex.
func Digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// InRehearsal returns where a rehearsal puts a file, to keep it out of the user's folders.
func InRehearsal(subject *plugin.Subject, path string, folders ...string) string {
	return filepath.Join(workDir(subject), "keys", subject.Node.ID, filepath.Join(folders...), filepath.Base(path))
}

// Exists reports whether anything is at the path.
func (f File) Exists() bool {
	if content, changed := pretended.Load(f.Path); changed {
		return content != nil
	}
	_, err := os.Lstat(f.Path)
	return err == nil
}

// IsOurs reports whether the file holds the recorded content.
func (f File) IsOurs() bool {
	if f.Digest == "" {
		return false
	}
	content, err := f.read()
	return err == nil && strings.HasPrefix(Digest(content), f.Digest)
}

// IsForeign reports whether someone else's file is at the path.
func (f File) IsForeign() bool { return f.Exists() && !f.IsOurs() }

func (f File) temporary() string { return fmt.Sprintf("%s.%.8s.tmp", f.Path, f.Digest) }

// Write links a finished file into place, which is atomic and, unlike a rename,
// fails with [fs.ErrExist] if the name is taken.
func (f File) Write(content string, mode fs.FileMode) error {
	if rehearsal.Current().InTwin() {
		return f.pretendToWrite(content)
	}
	defer os.Remove(f.temporary())
	if present, err := userfile.Read(f.Path); err == nil && string(present) == content {
		return nil
	}
	err := os.MkdirAll(filepath.Dir(f.Path), 0o700)
	if err == nil {
		err = os.WriteFile(f.temporary(), []byte(content), mode)
	}
	if err == nil {
		err = os.Link(f.temporary(), f.Path)
	}
	if err != nil {
		return fmt.Errorf("write the key file: %w", err)
	}
	return nil
}

// Remove deletes the file if it is ours, and what a killed write left.
func (f File) Remove() error {
	if f.Path == "" || f.pretendToRemove() {
		return nil
	}
	err := os.Remove(f.temporary())
	if f.IsOurs() {
		err = os.Remove(f.Path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("remove the key file: %w", err)
	}
	return nil
}
