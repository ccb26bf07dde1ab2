package workspace

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// importFile is the blueprint that an import writes.
type importFile struct {
	path string
	// marker is a file that holds the blueprint's digest until --own has finished.
	// With it a second run can tell what a killed run wrote from a file of the user's.
	marker string
}

func (f importFile) exists() bool {
	_, err := os.Lstat(f.path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (f importFile) clash() error {
	return fmt.Errorf("%s exists, and is left as it is; give --out a new file", f.path)
}

// digest covers the path too, so that a copy of the file is the user's.
func (f importFile) digest(text []byte) []byte {
	path, _ := filepath.Abs(f.path) // it was good enough to find the marker
	return fmt.Appendf(nil, "%x %s", sha256.Sum256(text), path)
}

// unfinished reports whether the file is just as an import that did not finish left it.
func (f importFile) unfinished() bool {
	marked, errMarker := os.ReadFile(f.marker)
	text, err := userfile.Read(f.path)
	return errMarker == nil && err == nil && bytes.Equal(marked, f.digest(text))
}

// holds reports whether there is nothing to write.
func (f importFile) holds(text []byte) bool {
	present, err := userfile.Read(f.path)
	return err == nil && bytes.Equal(present, text)
}

// begin removes an outdated file of ours, and marks text as ours.
func (f importFile) begin(text []byte) error {
	if f.unfinished() && !f.holds(text) { // the project has changed since
		if err := os.Remove(f.path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(f.marker), 0o700); err != nil {
		return err
	}
	return os.WriteFile(f.marker, f.digest(text), 0o600)
}

// write links a finished temporary file into place, which is atomic and, unlike a rename,
// fails if the name is taken.
func (f importFile) write(text []byte) error {
	temporary := filepath.Join(filepath.Dir(f.path), "."+filepath.Base(f.path)+".provision-draft")
	_ = os.Remove(temporary) // a killed run's; if it stays, the next step says so
	if f.holds(text) {
		return nil
	}
	// Startup scripts may hold secrets, hence the mode.
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	_, err = file.Write(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	switch {
	case os.Link(temporary, f.path) == nil:
		return nil
	case f.exists():
		return f.clash()
	}
	return os.Rename(temporary, f.path) // the file system has no hard links
}
