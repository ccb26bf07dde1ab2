package keys

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// keyPath returns where a half of the pair goes. A rehearsal keeps it out of
// the user's folders.
func keyPath(subject *plugin.Subject, given, half string) string {
	if given == "" {
		return ""
	}
	path := files.ExpandHome(given)
	if subject.Environment.Rehearsal {
		path = filepath.Join(subject.Environment.WorkDir, "keys", subject.Node.ID, half, filepath.Base(path))
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

type keyFile struct {
	path, content string
	mode          fs.FileMode
}

func digests(wanted []keyFile) plugin.Values {
	byPath := plugin.Values{}
	for _, file := range wanted {
		if file.path != "" {
			byPath[file.path] = files.Digest([]byte(file.content))
		}
	}
	return byPath
}

func (f keyFile) write() error {
	if f.path == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode)
	if errors.Is(err, fs.ErrExist) {
		return errExists(f.path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(f.content)
	return errors.Join(err, file.Close())
}

func errExists(path string) error {
	return fmt.Errorf("%s already exists and is never overwritten; choose another path", path)
}

// isOurs reports whether the instance meant to write path, and the file holds
// what it meant to, or nothing as yet.
func isOurs(path string, memo plugin.Values) bool {
	written, _ := memo[memoFiles].(map[string]any)
	if written[path] == nil {
		return false
	}
	content, err := userfile.Read(path)
	return err == nil && (len(content) == 0 || written[path] == files.Digest(content))
}

func isForeign(path string, memo plugin.Values) bool {
	_, err := os.Lstat(path)
	return err == nil && !isOurs(path, memo)
}

func removeFiles(memo plugin.Values) error {
	written, _ := memo[memoFiles].(map[string]any)
	for path := range written {
		if isOurs(path, memo) {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}
