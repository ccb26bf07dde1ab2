package keyfile

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// A twin's state names the original's key files. It sees them where they are, and
// its own writes and removals happen only in memory.

// pretended holds, by path, the content that a twin wrote, or nil for what it removed.
var pretended sync.Map

// Diverted reports whether files go to [InRehearsal].
func Diverted(subject *plugin.Subject) bool {
	return subject.Environment.Rehearsal && !rehearsal.Current().InTwinOfReal()
}

func workDir(subject *plugin.Subject) string {
	if original := rehearsal.Current().OriginalWork; original != "" {
		return filepath.Join(original, subject.Environment.Deployment)
	}
	return subject.Environment.WorkDir
}

func (f File) read() ([]byte, error) {
	switch content, changed := pretended.Load(f.Path); {
	case !changed:
		return userfile.Read(f.Path)
	case content == nil:
		return nil, fs.ErrNotExist
	default:
		return []byte(content.(string)), nil
	}
}

func (f File) pretendToWrite(content string) error {
	if present, _ := f.read(); f.Exists() && string(present) != content {
		return fmt.Errorf("write the key file %s: %w", f.Path, fs.ErrExist)
	}
	pretended.Store(f.Path, content)
	return nil
}

// pretendToRemove does nothing, and is false, outside a twin.
func (f File) pretendToRemove() bool {
	inTwin := rehearsal.Current().InTwin()
	if inTwin && f.IsOurs() {
		pretended.Store(f.Path, nil)
	}
	return inTwin
}
