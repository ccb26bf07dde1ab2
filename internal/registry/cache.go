package registry

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// digestFile holds the digest of the files that a cached executable came from.
const digestFile = "digest"

// cached returns the executable that was made from a source, rebuilding it if
// the source's files have changed. A URL is fetched once, and a source that has
// vanished is served from the cache, so that an uninstall needs neither.
func (r *Registry) cached(ctx context.Context, from source, fetch bool) (string, error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %x %q", thisPlatform(), from.location, from.name, from.checksum.want, from.arguments))
	dir := filepath.Join(r.dir, "cache", hex.EncodeToString(key[:16]))
	stored, err := os.ReadFile(filepath.Join(dir, digestFile))
	_, statErr := os.Stat(executableIn(dir))
	present := r.dir != "" && err == nil && statErr == nil

	digest, ready := "", ""
	if !from.remote {
		if _, err := os.Stat(from.location); present && errors.Is(err, fs.ErrNotExist) {
			return executableIn(dir), nil
		}
		if ready, err = from.checkLocal(); err != nil {
			return "", err
		}
		if digest, err = digestOf(from.location); err != nil {
			return "", err
		}
	}
	if present && string(stored) == digest {
		return executableIn(dir), nil
	}
	if !fetch {
		return ready, nil
	}
	err = r.produce(ctx, from, func(executable string) error { return keep(executable, dir, digestFile, []byte(digest)) })
	return executableIn(dir), err
}

// digestOf covers a file, or the files in a folder except its hidden folders.
func digestOf(root string) (string, error) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			_, _ = fmt.Fprintf(sum, "%q %d\n", strings.TrimPrefix(path, root), info.Size())
			return userfile.Copy(sum, path)
		}
		return nil
	})
	return hex.EncodeToString(sum.Sum(nil)), err
}
