// Package project reads provision.yaml, which holds what a team would otherwise give as flags.
package project

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

// FileName is what the file is called.
const FileName = "provision.yaml"

// File is a project file. The zero value stands for none.
type File struct {
	// Path leads to it from the working directory.
	Path string
	// Deployment is the one to take if none is named.
	Deployment string

	shared      Settings
	deployments map[string]Settings
}

// Settings are what a file says of a deployment. Their paths start at the working directory.
type Settings struct {
	Blueprint, State string
	KeepInputs       bool
	Deny             []workspace.Harm
	Labels           map[string][]string
	Blueprints       map[string]string

	inputs, secrets []source
}

// source is a file of values, or one value.
type source struct {
	file string
	// name is set for one value. A secret's is in file or in variable.
	name, variable string
	blueprint.Given
}

// Find reads the nearest project file, from the working directory upwards.
func Find() (*File, blueprint.Diagnostics) {
	here, err := os.Getwd()
	for way := "."; err == nil; way, here = filepath.Join(way, ".."), filepath.Dir(here) {
		for _, name := range []string{FileName, "provision.yml"} {
			path := filepath.Join(way, name)
			if _, err := os.Lstat(path); err == nil { // a broken link is reported
				if file, found := read(path); file != nil {
					return file, found
				}
			}
		}
		if here == filepath.Dir(here) {
			break
		}
	}
	return &File{}, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Dir returns the file's folder.
func (f *File) Dir() string { return filepath.Dir(f.Path) }

// Names returns the deployments that the file lists.
func (f *File) Names() []string { return slices.Sorted(maps.Keys(f.deployments)) }

// Lists reports whether the file has settings of a deployment's own.
func (f *File) Lists(deployment string) bool {
	_, listed := f.deployments[deployment]
	return listed
}

// For returns a deployment's settings, which are the shared ones unless it is listed.
func (f *File) For(deployment string) Settings {
	if own, listed := f.deployments[deployment]; listed {
		return own
	}
	return f.shared
}

// Inputs reads the deployment's inputs. Later ones win.
func (s Settings) Inputs() (given map[string]blueprint.Given, found blueprint.Diagnostics) {
	given = map[string]blueprint.Given{}
	for _, from := range s.inputs {
		if from.name != "" {
			given[from.name] = from.Given
			continue
		}
		values, problems := blueprint.ReadValues(from.file)
		maps.Copy(given, values)
		found = append(found, problems...)
	}
	return given, found
}

// Secrets reads the deployment's secrets. A source that is missing is only a warning, since the
// state has the values of the last install, and a drift check needs none.
func (s Settings) Secrets() (secrets map[string]string, found blueprint.Diagnostics) {
	secrets = map[string]string{}
	report := func(from source, severity blueprint.Severity, format string, args ...any) {
		found = append(found, blueprint.Diagnostic{Severity: severity, Pos: from.Pos, Message: fmt.Sprintf(format, args...)})
	}
	for _, from := range s.secrets {
		switch {
		case from.variable != "":
			// A CI job sets an empty variable for a secret that it may not read.
			if value := os.Getenv(from.variable); value != "" {
				secrets[from.name] = value
			} else {
				report(from, blueprint.SeverityWarning, "secret %q is not given, as %s is not set", from.name, from.variable)
			}
		case !exists(from.file):
			report(from, blueprint.SeverityWarning, "%s is not here, so no secret is taken from it", from.file)
		case from.name == "":
			values, problems := blueprint.ReadSecrets(from.file)
			maps.Copy(secrets, values)
			found = append(found, problems...)
		default:
			data, err := userfile.ReadOnce(from.file)
			if err != nil {
				report(from, blueprint.SeverityError, "cannot read secret %q: %v", from.name, err)
			}
			text := strings.ReplaceAll(string(userfile.Decode(data)), "\r\n", "\n")
			if line := strings.TrimSuffix(text, "\n"); !strings.Contains(line, "\n") { // an editor ends even a password with a line break
				text = line
			}
			secrets[from.name] = text
		}
	}
	return secrets, found
}

// Reads reports whether a file is the project's, or one that it takes values from.
func (f *File) Reads(path string) bool {
	for _, s := range append(slices.Collect(maps.Values(f.deployments)), f.shared) {
		if slices.ContainsFunc(slices.Concat(s.inputs, s.secrets), func(from source) bool { return from.file == path }) {
			return true
		}
	}
	return path == f.Path
}

// Starter returns the text of a new project file.
func Starter(state string) string {
	quoted, _ := json.Marshal(state) // a text always encodes, and YAML reads that
	return `# What provision uses where no flag says otherwise. Commit this file.
blueprint: blueprint.yaml
# A team shares a bucket: gs://BUCKET/PREFIX.
state: ` + string(quoted) + `
# An input that is left out keeps the value of the last install.
keep_inputs: true

# With this, "provision install -d prod" is the whole command.
# deployments:
#   prod:
#     inputs: {project: my-project}
#     deny: [data-loss]
`
}
