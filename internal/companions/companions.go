// Package companions lists the built-in plugins that configure what the GCP
// plugin builds: scripts, keys, cloud-init, Ansible and Fabric.
package companions

import (
	"bytes"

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
		{Description: plugin.Description{Name: "cloudify-script-plugin", Version: "7.1.0", Schema: script.Schema}},
		{Description: plugin.Description{Name: "cloudify-ansible-plugin", Version: "3.2.8", Schema: ansible.Schema}},
		{Description: plugin.Description{Name: "cloudify-utilities-plugin", Version: "2.0.7", Schema: joinSchemas(keys.Schema, cloudinit.Schema), Rehearses: true}},
		{Description: plugin.Description{Name: "cloudify-fabric-plugin", Version: "2.0.27", Schema: fabric.Schema}},
	}
}

// RunHelper acts as a helper program of a plugin, if args (os.Args) ask for one.
func RunHelper(_ []string) (exitCode int, handled bool) {
	return 0, false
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
