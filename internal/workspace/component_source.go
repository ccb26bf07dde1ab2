package workspace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/archive"
	"github.com/gcp-provision/gcp-provision/internal/download"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// errNotFetched is a blueprint at a URL, which an offline command goes without.
var errNotFetched = errors.New("it is not fetched offline, so the component is not checked; give a copy with --blueprint URL=PATH")

// sourceOf returns the main file of a component's blueprint.
func (w *Workspace) sourceOf(ctx context.Context, c *component) (string, error) {
	id, origin := c.Text(blueprintConfig+".id"), c.Text(blueprintConfig+".blueprint_archive")
	uploaded, _ := w.uploaded.Load(id)
	switch supplied := cmp.Or(w.config.Blueprints[origin], w.config.Blueprints[id]); {
	case supplied != "":
		origin = supplied
	case origin == "" && uploaded != nil:
		return uploaded.(string), nil
	case origin == "" && id == "":
		return "", errors.New("it names no blueprint; set resource_config.blueprint.blueprint_archive to a folder, an archive or a URL")
	case origin == "":
		return "", fmt.Errorf("it has no blueprint_archive, and no Manager holds blueprint %q; give that with --blueprint %[1]s=PATH", id)
	case !isURL(origin) && !filepath.IsAbs(origin):
		origin = filepath.Join(c.Environment.BlueprintDir, origin)
	}
	file, err := w.mainFileIn(ctx, origin, c.mainFile())
	if err == nil && id != "" {
		w.uploaded.LoadOrStore(id, file)
	}
	return file, err
}

// unpackAgain brings back the folder of a child's archive, which another checkout lacks. Only some scripts need it.
func (w *Workspace) unpackAgain(ctx context.Context, c *component, dir string) {
	if _, err := os.Stat(dir); err != nil {
		_, _ = w.sourceOf(ctx, c) // whatever misses a file says so
	}
}

// imported returns the main file of a blueprint that an import names.
func (w *Workspace) imported(ctx context.Context, id string) (string, error) {
	if w.config.Blueprints[id] == "" {
		return "", fmt.Errorf("no Manager holds it; give it with --blueprint %s=PATH", id)
	}
	return w.mainFileIn(ctx, w.config.Blueprints[id], "blueprint.yaml")
}

func isURL(text string) bool {
	return strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
}

// mainFileIn finds a blueprint in a folder, an archive or an archive at a URL. A YAML file is one itself.
func (w *Workspace) mainFileIn(ctx context.Context, origin, name string) (string, error) {
	dir := origin
	info, err := os.Stat(origin)
	switch extension := filepath.Ext(origin); {
	case err != nil && !isURL(origin):
		return "", fmt.Errorf("its blueprint cannot be read: %w; a relative path starts at this blueprint", err)
	case err == nil && !info.IsDir() && (extension == ".yaml" || extension == ".yml"):
		return origin, nil
	case err != nil || !info.IsDir():
		unpack, _ := w.unpacked.LoadOrStore(origin, sync.OnceValues(func() (string, error) { return w.unpack(ctx, origin) }))
		if dir, err = unpack.(func() (string, error))(); err != nil {
			return "", fmt.Errorf("%s: %w", download.Display(origin), err)
		}
	}
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("main_file_name %q leads out of the blueprint's folder; give a path inside it", name)
	}
	// An archive mostly has one folder at its top.
	for _, inside := range []string{name, filepath.Join("*", name)} {
		if found, _ := fs.Glob(os.DirFS(dir), filepath.ToSlash(filepath.Clean(inside))); len(found) == 1 && (inside == name || dir != origin) {
			return filepath.Join(dir, found[0]), nil
		}
	}
	return "", fmt.Errorf("%s has no %s; name its blueprint in main_file_name", download.Display(origin), name)
}

// unpack returns a folder that is named by the archive's content, and so stays for the child's scripts.
func (w *Workspace) unpack(ctx context.Context, origin string) (string, error) {
	if isURL(origin) && w.config.NoFetch {
		return "", errNotFetched
	}
	cache := filepath.Join(w.localDir(false), "blueprints")
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(cache, ".tmp-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	file, digest := origin, sha256.New()
	if isURL(origin) {
		file = filepath.Join(scratch, "archive")
		if err := download.Save(ctx, origin, file); err != nil {
			return "", fmt.Errorf("%w; check the URL, or give a copy with --blueprint URL=PATH", err)
		}
	}
	if err := userfile.Copy(digest, file); err != nil {
		return "", err
	}
	dir, fresh := filepath.Join(cache, fmt.Sprintf("%.10x", digest.Sum(nil))), filepath.Join(scratch, "content")
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := archive.UnpackFile(ctx, file, fresh); err != nil {
		return "", err
	}
	if err := os.Rename(fresh, dir); err != nil && !errors.Is(err, fs.ErrExist) { // another command may have come first
		return "", err
	}
	return dir, nil
}
