package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/examples"
	"github.com/gcp-provision/gcp-provision/internal/project"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

const defaultStarter = "vm"

func starterNames() (names []string) {
	entries, _ := examples.Starters.ReadDir(".") // it is embedded
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (a *app) initCommand() *cobra.Command {
	names := starterNames()
	return &cobra.Command{
		Use:   "init [EXAMPLE]",
		Short: "Write a starter blueprint into the current folder",
		Long: `Write a starter blueprint and a project file into the current folder, and add
the state folder to .gitignore. No file is overwritten.

The examples are ` + strings.Join(names, ", ") + ".\nThe default is " + defaultStarter + ".",
		Example: `  provision init
  provision init web`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeFirst(starterNames),
		RunE: func(_ *cobra.Command, args []string) error {
			name := cmp.Or(append(args, defaultStarter)...)
			if !slices.Contains(names, name) {
				return fmt.Errorf("there is no example %q%s; choose from %s", name, spelling.Suggest(name, names), strings.Join(names, ", "))
			}
			return a.initialise(name)
		},
	}
}

func (a *app) initialise(name string) error {
	written, err := writeStarter(name)
	if err != nil {
		return err
	}
	if err := addToFile(project.FileName, os.O_EXCL, project.Starter(a.flags.state)); err == nil {
		written = append(written, project.FileName)
	} else if !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("write the project file: %w", err)
	}
	ignored, err := ignoreInGit(workspace.LocalDir(a.flags.state, false))
	if err != nil {
		return fmt.Errorf("wrote %s, but could not add the state folder to .gitignore: %w", strings.Join(written, ", "), err)
	}
	if a.view.JSON {
		return a.view.Out.JSON(map[string]any{"example": name, "files": written}, true)
	}
	for _, path := range written {
		a.view.Out.Linef("Wrote %s.", path)
	}
	if ignored != "" {
		a.view.Out.Linef("Added %s to .gitignore.", ignored)
	}
	a.view.Out.Raw(`
Rehearse it, with no account and at no cost:
  provision install blueprint.yaml --sandbox

Then check a real project for all that would stop it:
  provision check blueprint.yaml -i project=my-project
`)
	return nil
}

// writeStarter writes nothing if any file is in the way. It leaves out an
// example's README, which speaks of the repository.
func writeStarter(name string) (written []string, err error) {
	starter, err := fs.Sub(examples.Starters, name)
	if err != nil {
		return nil, err
	}
	err = fs.WalkDir(starter, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "README.md" {
			return err
		}
		if present, err := os.Lstat(path); err == nil && (!entry.IsDir() || !present.IsDir()) {
			return fmt.Errorf("%s already exists, so nothing was written; move it, or run init in an empty folder", path)
		}
		if !entry.IsDir() {
			written = append(written, path)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, path := range written {
		text, err := fs.ReadFile(starter, path)
		if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777)); err == nil {
			err = addToFile(path, os.O_EXCL, string(text))
		}
		if err != nil {
			return nil, fmt.Errorf("write the example: %w", err)
		}
	}
	return written, nil
}

// ignoreInGit returns the line that it added to .gitignore, if one was needed.
func ignoreInGit(dir string) (string, error) {
	if dir = filepath.Clean(dir); !filepath.IsLocal(dir) || dir == "." {
		return "", nil
	}
	present, err := userfile.Read(".gitignore") // as bytes, which is how git reads it
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	text, pattern := string(present), filepath.ToSlash(dir)
	for line := range strings.Lines(text) {
		if strings.Trim(line, "\uFEFF/ \r\n") == pattern {
			return "", nil
		}
	}
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	added := pattern + "/" + newline
	if text != "" && !strings.HasSuffix(text, "\n") {
		added = newline + added
	}
	return pattern + "/", addToFile(".gitignore", os.O_APPEND, added)
}

func addToFile(path string, flag int, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
