package ansible

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gcp-provision/gcp-provision/internal/archive"
	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/download"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// localPlaybook returns the path of a playbook that needs no fetching or unpacking.
func localPlaybook(env plugin.Environment, c *config) (path string, isLocal bool) {
	if c.source == "" {
		return files.Resolve(env, c.playbook), !files.IsURL(c.playbook)
	}
	folder := files.Resolve(env, c.source)
	return filepath.Join(folder, c.playbook), !files.IsURL(c.source) && files.IsDir(folder)
}

func sourceKnown(c *config) bool {
	return c.values.Known("playbook_path", "site_yaml_path", "playbook_source_path")
}

func checkSource(env plugin.Environment, c *config) {
	path, isLocal := localPlaybook(env, c)
	switch {
	case !sourceKnown(c):
	case c.playbook == "":
		c.values.Rejectf("playbook_path", "is missing; name the playbook to run")
	case isLocal && !files.IsFile(path):
		c.values.Rejectf("playbook_path", "names no file: %s", path)
	case c.source != "" && !files.IsURL(c.source) && !isLocal && !files.IsFile(files.Resolve(env, c.source)):
		c.values.Rejectf("playbook_source_path", "names no folder or archive: %s", files.Resolve(env, c.source))
	}
	for _, name := range c.values.Strings("additional_playbook_files") {
		if c.source == "" && !files.Exists(files.Resolve(env, name)) {
			c.values.Rejectf("additional_playbook_files", "names no file: %s", files.Resolve(env, name))
		}
	}
}

// fetchPlaybook returns the path of the playbook. One on this machine runs
// where it is, and so keeps its neighbours.
func (w *workspace) fetchPlaybook(ctx context.Context) (string, error) {
	env, c := w.call.Environment, w.config
	if path, isLocal := localPlaybook(env, c); isLocal {
		return path, nil
	}
	if c.source == "" {
		content, err := files.Fetch(ctx, env, c.playbook, "")
		if err != nil {
			return "", err
		}
		return w.write("source/playbook.yaml", content, 0o600)
	}
	packed, root := files.Resolve(env, c.source), filepath.Join(w.dir, "source")
	if files.IsURL(c.source) {
		packed = filepath.Join(w.dir, "download")
		if err := download.Save(ctx, c.source, packed); err != nil {
			return "", fmt.Errorf("%s: %w", download.Display(c.source), err)
		}
	}
	if err := archive.UnpackFile(ctx, packed, root); err != nil {
		return "", fmt.Errorf("unpack playbook_source_path: %w", err)
	}
	// Archives of a repository wrap everything in one folder.
	if entries, _ := os.ReadDir(root); len(entries) == 1 && !files.Exists(filepath.Join(root, c.playbook)) {
		root = filepath.Join(root, entries[0].Name())
	}
	path := filepath.Join(root, c.playbook)
	if !files.Exists(path) {
		return "", fmt.Errorf("the archive in playbook_source_path has no %s", c.playbook)
	}
	return path, nil
}
