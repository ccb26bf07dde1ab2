package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// blueprintDir returns the folder in which some operations of one subject find
// the blueprint's files: its own, unless a script of theirs has gone from there.
func (e *Engine) blueprintDir(operations ...binding) (string, error) {
	r := operations[0].revision()
	if !slices.ContainsFunc(operations, binding.lostScript) {
		return r.model.Dir, nil
	}
	for _, b := range operations {
		if script, _ := b.declared.Inputs["script_path"].(string); secret.IsSealed(r.model.Scripts[script]) {
			return "", fmt.Errorf("the stored script %s: %s", script, isSealed)
		}
	}
	e.restoring.Lock()
	defer e.restoring.Unlock()
	// Each run empties the scratch folder, so only the disk knows what is there.
	dir := filepath.Join(e.scratchDir(), "scripts-"+r.id)
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return dir, err
	}
	if err := writeScripts(dir, r.model.Scripts); err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	return dir, nil
}

// lostScript reports whether the operation's script is in the state, but no
// longer in the blueprint's folder.
func (b binding) lostScript() bool {
	model := b.revision().model
	script, _ := b.declared.Inputs["script_path"].(string)
	if _, stored := model.Scripts[script]; !stored || !filepath.IsLocal(script) {
		return false
	}
	_, err := os.Stat(filepath.Join(model.Dir, script))
	return err != nil
}

func writeScripts(dir string, scripts map[string]string) error {
	for name, text := range scripts {
		if !filepath.IsLocal(name) {
			continue
		}
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return fmt.Errorf("restore script %s: %w", name, err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return fmt.Errorf("restore script %s: %w", name, err)
		}
	}
	return nil
}
