package keys

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/keyfile"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// keyPath returns where a half of the pair goes. A rehearsal keeps it out of
// the user's folders.
func keyPath(subject *plugin.Subject, given, half string) string {
	if given == "" {
		return ""
	}
	path := files.ExpandHome(given)
	if keyfile.Diverted(subject) {
		path = keyfile.InRehearsal(subject, path, half)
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
	err := keyfile.File{Path: f.path, Digest: keyfile.Digest([]byte(f.content))}.Write(f.content, f.mode)
	if errors.Is(err, fs.ErrExist) {
		return errExists(f.path)
	}
	return err
}

func errExists(path string) error {
	return fmt.Errorf("%s already exists and is never overwritten; choose another path", path)
}

// recorded returns the file that the instance meant to write at a path.
func recorded(path string, memo plugin.Values) keyfile.File {
	written, _ := memo[memoFiles].(map[string]any)
	digest, _ := written[path].(string)
	// The first release could be killed between making a file and filling it.
	if info, err := os.Stat(path); digest != "" && err == nil && info.Size() == 0 {
		digest = keyfile.Digest(nil)
	}
	return keyfile.File{Path: path, Digest: strings.TrimPrefix(digest, "sha256:")}
}

func isForeign(path string, memo plugin.Values) bool { return recorded(path, memo).IsForeign() }

func removeFiles(memo plugin.Values) error {
	written, _ := memo[memoFiles].(map[string]any)
	for path := range written {
		if err := recorded(path, memo).Remove(); err != nil {
			return err
		}
	}
	return nil
}
