package ansible

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	input "github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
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
		executable:         values.Text("ansible_playbook_executable_path"),
		externalVenv:       cmp.Or(values.Text("ansible_external_venv"), values.Text("ansbile_external_venv")),
		installationSource: values.Text("installation_source"),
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
			return "", fmt.Errorf("there is no %s; if it belongs to an Ansible node, `provision run update_playbook_venv` recreates it", path)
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
