package ansible

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/companions/input"
	"github.com/gcp-provision/gcp-provision/internal/companions/process"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// The runtime properties that list what an instance installed.
const (
	installedPackages    = "installed_ansible_venv_packages"
	installedCollections = "installed_galaxy_collections"
	installedRoles       = "installed_roles"
)

// Where collections and roles go, in an instance's folder and in a shared venv alike.
const (
	collectionsDir = "share/ansible/collections"
	rolesDir       = "share/ansible/roles"
)

const noAnsible = "ansible-playbook is not on PATH; install it with `apt install ansible`, `brew install ansible` or " +
	"`pipx install --include-deps ansible`, or set ansible_playbook_executable_path"

// toolchain is the Ansible that a node asks for.
type toolchain struct {
	executable, externalVenv     string
	installationSource           string
	packages, collections, roles []string
	// shared asks for a venv that other nodes can use.
	shared bool
}

// tools is an Ansible that is ready to run.
type tools struct {
	playbook string
	// homes are the folders that hold its own collections and roles.
	homes      []string
	attributes plugin.Values
}

func readToolchain(values input.Reader) toolchain {
	return toolchain{
		executable:         values.String("ansible_playbook_executable_path"),
		externalVenv:       cmp.Or(values.String("ansible_external_venv"), values.String("ansbile_external_venv")),
		installationSource: values.String("installation_source"),
		packages:           values.Strings("extra_packages"),
		collections:        values.Strings("galaxy_collections"),
		roles:              values.Strings("roles"),
	}
}

func (t toolchain) installsAnything() bool {
	return t.shared || len(t.packages)+len(t.collections)+len(t.roles) > 0
}

// check reports a missing Ansible before anything is made. Validation only
// warns, as it may run on another machine than the install.
func (t toolchain) check(subject *plugin.Subject, values input.Reader, offline bool) {
	if !values.Known("ansible_playbook_executable_path", "ansible_external_venv", "ansbile_external_venv", "extra_packages", "galaxy_collections", "roles") {
		return
	}
	report := values.Errorf
	if offline {
		report = values.Warnf
	}
	path, err := t.existing(subject.Environment)
	if _, noPython := exec.LookPath("python3"); path == "" && err == nil && (noPython != nil || !t.installsAnything()) {
		err = errors.New(noAnsible)
	}
	if err != nil && t.externalVenv == "" { // a venv may yet be made by another node
		report("playbook_path", "cannot run: %v", err)
	}
}

// existing returns the ansible-playbook that the node names, else the one on
// PATH, else nothing.
func (t toolchain) existing(env plugin.Environment) (string, error) {
	switch {
	case t.executable != "":
		for _, candidate := range []string{files.Resolve(env, t.executable), t.executable} {
			if path, err := exec.LookPath(candidate); err == nil {
				return filepath.Abs(path)
			}
		}
		return "", fmt.Errorf("ansible_playbook_executable_path %s is not a program", t.executable)
	case t.externalVenv != "":
		path := filepath.Join(files.Resolve(env, t.externalVenv), "bin", "ansible-playbook")
		if !files.Exists(path) {
			return "", fmt.Errorf("there is no %s; if it belongs to an Ansible node, `provision run update_playbook_venv` makes it again", path)
		}
		return path, nil
	}
	path, _ := exec.LookPath("ansible-playbook")
	return path, nil
}

func instanceDir(subject *plugin.Subject) string {
	dir, _ := filepath.Abs(filepath.Join(subject.Environment.WorkDir, "ansible", subject.Node.ID))
	return dir
}

// sibling returns another of Ansible's programs, preferring the same installation.
func (t tools) sibling(name string) string {
	if path := filepath.Join(filepath.Dir(t.playbook), name); files.Exists(path) {
		return path
	}
	return name
}

// prepare installs whatever is missing on this machine, and nothing twice.
func (t toolchain) prepare(ctx context.Context, subject *plugin.Subject, host plugin.Host) (tools, error) {
	env := subject.Environment
	path, err := t.existing(env)
	ready := tools{playbook: path}
	if t.externalVenv != "" {
		ready.homes = []string{files.Resolve(env, t.externalVenv)}
		ready.attributes = plugin.Values{"playbook_venv": ready.homes[0]}
	}
	if err == nil && path == "" && !t.installsAnything() {
		err = errors.New(noAnsible)
	}
	if err != nil || !t.installsAnything() {
		return ready, err
	}
	in := &installer{env: env, host: host, home: filepath.Join(instanceDir(subject), "venv"), tools: ready}
	if err := os.MkdirAll(in.home, 0o700); err != nil {
		return tools{}, err
	}
	lock := flock.New(in.home + ".lock") // an instance's relationships run side by side
	if err := lock.Lock(); err != nil {
		return tools{}, err
	}
	defer lock.Close()
	if err := in.install(ctx, t); err != nil {
		return tools{}, err
	}
	return in.tools, nil
}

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
	steps := []struct {
		kind    string
		names   []string
		command []string
	}{
		{"packages", t.packages, []string{filepath.Join(in.home, "bin", "python"), "-m", "pip", "install", "--disable-pip-version-check"}},
		{"collections", t.collections, []string{"ansible-galaxy", "collection", "install", "--force", "-p", filepath.Join(in.home, collectionsDir)}},
		{"roles", t.roles, []string{"ansible-galaxy", "role", "install", "--force", "-p", filepath.Join(in.home, rolesDir)}},
	}
	for _, step := range steps {
		err := in.once(step.kind, step.names, func(names []string) error {
			if step.kind == "collections" {
				names = in.lacking(ctx, names)
			}
			if step.kind != "packages" {
				step.command[0] = in.tools.sibling(step.command[0])
			}
			return in.fetch(ctx, step.kind, step.command, names)
		})
		if err != nil {
			return err
		}
	}
	return nil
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

var versionedCollection = regexp.MustCompile(`^(\w+\.\w+):(.+)$`)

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
	return []byte(input.JSON(plugin.Values{kind: entries}))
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
	versionPython     = regexp.MustCompile(`(?m)^\s*python version = .*\((/.*)\)$`)
	versionExecutable = regexp.MustCompile(`(?m)^\s*executable location = (.*)$`)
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
