package ansible

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/companions/process"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// installer fills an instance's own virtual environment, which lies at home.
type installer struct {
	env   plugin.Environment
	host  plugin.Host
	home  string
	tools tools
}

func (in *installer) install(ctx context.Context, t toolchain) error {
	borrowed := in.tools.playbook
	if t.installationSource != "" && t.externalVenv == "" {
		borrowed, t.packages = "", append([]string{t.installationSource}, t.packages...)
	} else if borrowed == "" {
		t.packages = append([]string{"ansible"}, t.packages...)
	}
	in.tools.homes = append([]string{in.home}, in.tools.homes...)
	in.tools.attributes = plugin.Values{
		"workspace": filepath.Dir(in.home), installedPackages: nonEmpty(t.packages),
		installedCollections: nonEmpty(t.collections), installedRoles: nonEmpty(t.roles),
	}
	if t.externalVenv != "" {
		in.tools.attributes["playbook_venv"] = in.tools.homes[1]
	}
	if t.shared || len(t.packages) > 0 {
		if err := in.once("venv", []string{borrowed}, func([]string) error { return in.makeVenv(ctx, borrowed) }); err != nil {
			return err
		}
		in.tools.playbook = filepath.Join(in.home, "bin", "ansible-playbook")
		in.tools.attributes["playbook_venv"], in.tools.attributes["local_venv"] = in.home, in.home
	}
	galaxy := func(kind, dir string) []string {
		return []string{in.tools.sibling("ansible-galaxy"), kind, "install", "--force", "-p", filepath.Join(in.home, dir)}
	}
	pip := []string{filepath.Join(in.home, "bin", "python"), "-m", "pip", "install", "--disable-pip-version-check"}
	if err := in.once("packages", t.packages, func(names []string) error { return in.fetch(ctx, "packages", pip, names) }); err != nil {
		return err
	}
	err := in.once("collections", t.collections, func(names []string) error {
		return in.fetch(ctx, "collections", galaxy("collection", collectionsDir), in.lacking(ctx, names))
	})
	if err != nil {
		return err
	}
	return in.once("roles", t.roles, func(names []string) error { return in.fetch(ctx, "roles", galaxy("role", rolesDir), names) })
}

func nonEmpty(names []string) any {
	if len(names) == 0 {
		return nil
	}
	return names
}

// once calls work with the names that it has not yet succeeded with.
func (in *installer) once(kind string, names []string, work func(names []string) error) error {
	marker := func(name string) string {
		return filepath.Join(in.home, "installed", kind+"-"+strings.TrimPrefix(files.Digest([]byte(name)), "sha256:"))
	}
	missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return files.Exists(marker(name)) })
	if len(missing) == 0 {
		return nil
	}
	err := work(missing)
	for _, name := range missing {
		if err == nil {
			err = files.Write(marker(name), nil, 0o600)
		}
	}
	return err
}

// fetch runs an installer. The names go in a file, as a URL may hold a password.
func (in *installer) fetch(ctx context.Context, kind string, command, names []string) error {
	if len(names) == 0 {
		return nil
	}
	in.host.Progress("installing Ansible " + kind)
	scratch, err := files.Scratch(in.env)
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	list := filepath.Join(scratch, "requirements.yml")
	if err := files.Write(list, in.requirements(kind, names), 0o600); err != nil {
		return err
	}
	output := process.NewLines(func(line string) { in.host.Log(plugin.LevelDebug, line) })
	err = process.Run(ctx, process.Command{
		Args: append(command, "-r", list), Dir: scratch, Env: in.tools.extend(pathSettings{}), Stdout: output, Stderr: output,
	})
	if err != nil {
		return fmt.Errorf("install %s: %s %w%s", kind, filepath.Base(command[0]), err, output.Tail())
	}
	return nil
}

var versionedCollection = lazy.Compile(`^(\w+\.\w+):(.+)$`)

func (in *installer) requirements(kind string, names []string) []byte {
	var lines []string
	var entries []any
	for _, name := range names {
		var entry any = name
		if path := files.Resolve(in.env, name); files.Exists(path) && (strings.Contains(name, "/") || !files.IsDir(path)) {
			name, entry = path, path
			if kind == "roles" {
				entry = plugin.Values{"src": path, "name": strings.Split(filepath.Base(path), ".t")[0]}
			}
		} else if match := versionedCollection.FindStringSubmatch(name); match != nil && kind == "collections" {
			entry = plugin.Values{"name": match[1], "version": match[2]}
		} else if source, version, found := strings.Cut(name, ","); found && kind == "roles" {
			entry = plugin.Values{"src": source, "version": version}
		}
		lines, entries = append(lines, name), append(entries, entry)
	}
	if kind == "packages" {
		return []byte(strings.Join(lines, "\n") + "\n")
	}
	return []byte(plain.JSON(plugin.Values{kind: entries}))
}

// lacking drops the collections that Ansible already has, if any version will do.
func (in *installer) lacking(ctx context.Context, names []string) []string {
	listing, _ := process.Output(ctx, process.Command{ // it fails if there is no collection at all
		Args: []string{in.tools.sibling("ansible-galaxy"), "collection", "list", "--format", "json"}, Env: in.tools.extend(pathSettings{}),
	})
	var byFolder map[string]map[string]any
	_ = json.Unmarshal(listing, &byFolder)
	for _, present := range byFolder {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return present[name] != nil })
	}
	return names
}

var (
	versionPython     = lazy.Compile(`(?m)^\s*python version = .*\((/.*)\)$`)
	versionExecutable = lazy.Compile(`(?m)^\s*executable location = (.*)$`)
)

// makeVenv makes a virtual environment. If it borrows an Ansible, it sees that
// one's packages behind its own, and so needs no download and changes nothing there.
func (in *installer) makeVenv(ctx context.Context, borrowed string) error {
	in.host.Progress("making a virtual environment")
	output := func(args ...string) (string, error) {
		text, err := process.Output(ctx, process.Command{Args: args})
		return strings.TrimSpace(string(text)), err
	}
	if borrowed == "" {
		_, err := output("python3", "-m", "venv", "--clear", in.home)
		return explainVenv(err)
	}
	version, err := output(borrowed, "--version")
	if err != nil {
		return err
	}
	python, programs := "python3", filepath.Dir(borrowed)
	if match := versionPython.FindStringSubmatch(version); match != nil {
		python = match[1]
	}
	if match := versionExecutable.FindStringSubmatch(version); match != nil {
		programs = filepath.Dir(match[1])
	}
	args := []string{python, "-m", "venv", "--clear", in.home}
	if _, err := output(python, "-c", "import pip"); err == nil {
		args = append(args, "--without-pip") // it is borrowed too
	}
	if _, err := output(args...); err != nil {
		return explainVenv(err)
	}
	own := filepath.Join(in.home, "bin", "python")
	theirs, errTheirs := output(python, "-c", `import sys; print("\n".join(filter(None, sys.path)))`)
	site, errOurs := output(own, "-c", `import sysconfig; print(sysconfig.get_path("purelib"))`)
	if err := errors.Join(errTheirs, errOurs); err != nil {
		return err
	}
	err = files.Write(filepath.Join(site, "borrowed.pth"), []byte(theirs+"\n"), 0o644)
	for _, name := range []string{"ansible", "ansible-playbook", "ansible-galaxy", "ansible-inventory"} {
		err = errors.Join(err, files.Write(filepath.Join(in.home, "bin", name), process.Launcher(own, filepath.Join(programs, name)), 0o755))
	}
	return err
}

func explainVenv(err error) error {
	if err != nil {
		return fmt.Errorf("make a virtual environment (on Debian and Ubuntu that needs the package python3-venv): %w", err)
	}
	return nil
}
