// Package companions lists the built-in plugins that configure what the GCP
// plugin builds: scripts, keys, cloud-init, Ansible and Fabric.
package companions

import (
	"bytes"
	"context"
	"maps"
	"os"

	"github.com/gcp-provision/gcp-provision/internal/companions/ansible"
	"github.com/gcp-provision/gcp-provision/internal/companions/cloudinit"
	"github.com/gcp-provision/gcp-provision/internal/companions/fabric"
	"github.com/gcp-provision/gcp-provision/internal/companions/keys"
	"github.com/gcp-provision/gcp-provision/internal/companions/script"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Builtin is a plugin that the command serves itself.
type Builtin struct {
	Description plugin.Description
	New         func() plugin.Plugin
}

// Builtins lists the plugins, under the names and versions that blueprints import.
func Builtins() []Builtin {
	return []Builtin{
		builtin(script.New, plugin.Description{Name: "cloudify-script-plugin", Version: "7.1.0", Schema: script.Schema}),
		builtin(ansible.New, plugin.Description{Name: "cloudify-ansible-plugin", Version: "3.2.8", Schema: ansible.Schema}),
		builtin(newUtilities, plugin.Description{
			Name: "cloudify-utilities-plugin", Version: "2.0.7", Schema: joinSchemas(keys.Schema, cloudinit.Schema), Rehearses: true,
		}),
		builtin(fabric.New, plugin.Description{Name: "cloudify-fabric-plugin", Version: "2.0.27", Schema: fabric.Schema}),
	}
}

func builtin(build func(plugin.Description) plugin.Plugin, description plugin.Description) Builtin {
	return Builtin{Description: description, New: func() plugin.Plugin { return build(description) }}
}

// RunHelper acts as the ctx command of local scripts, if args (os.Args) ask for it.
func RunHelper(args []string) (exitCode int, handled bool) {
	if len(args) < 2 || args[1] != script.HelperArgument {
		return 0, false
	}
	return script.Command(args[2:], os.Stdout, os.Stderr), true
}

// newUtilities serves keys and cloudinit as the one package that blueprints
// import. Each of the two ignores the other's tasks.
func newUtilities(description plugin.Description) plugin.Plugin {
	pairs, documents := keys.New(), cloudinit.New()
	tasks := maps.Clone(pairs.Tasks)
	maps.Copy(tasks, documents.Tasks)
	return &plugin.Simple{
		Description: description,
		Tasks:       tasks,
		Inherit:     documents.Inherit,
		Fingerprint: func(subject *plugin.Subject, operation plugin.Operation) plugin.Values {
			if pairs.Tasks[operation.Task] != nil {
				return pairs.Fingerprint(subject, operation)
			}
			return documents.Fingerprint(subject, operation)
		},
		Review: func(ctx context.Context, subject *plugin.Subject, proposal *plugin.Proposal, offline bool) {
			pairs.Review(ctx, subject, proposal, offline)
			documents.Review(ctx, subject, proposal, offline)
		},
	}
}

// joinSchemas merges YAML files section by section. It works on lines, so that
// listing the plugins parses nothing.
func joinSchemas(schemas ...[]byte) []byte {
	var sections [][]byte
	index := map[string]int{}
	for _, schema := range schemas {
		current := -1
		for line := range bytes.Lines(schema) {
			if startsSection := line[0] >= 'a' && line[0] <= 'z'; startsSection {
				known, found := index[string(line)]
				if found {
					current = known
					continue
				}
				current = len(sections)
				index[string(line)] = current
				sections = append(sections, nil)
			}
			if current >= 0 {
				sections[current] = append(sections[current], line...)
			}
		}
	}
	return bytes.Join(sections, nil)
}
