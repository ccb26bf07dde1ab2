package ansible

import (
	"errors"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/companions/remote"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// inventory is a map, the name of a file, a text, or nil for localhost alone.
type inventory struct {
	value any
	// generated is set when it was made from nodes, and so holds no templates.
	generated bool
}

// chooseInventory takes the first of: what the operation was given, what
// relationships gathered, and the Compute node that the operation concerns.
func chooseInventory(subject *plugin.Subject, operation plugin.Operation, c *config) inventory {
	given := c.values.Values["sources"]
	inputs := c.values.With(hostInputs(subject, operation))
	if subject.Link == nil {
		gathered := subject.Node.Attributes["sources"]
		switch compute := remote.HostOf(subject, operation); {
		case given != nil:
			return inventory{value: given}
		case !plain.Empty(gathered) && !subject.Node.Is(remote.ComputeType):
			return inventory{value: gathered, generated: true}
		case compute != nil:
			return inventory{value: hostOf(compute, inputs).addTo(nil), generated: true}
		}
		return inventory{}
	}
	sources, isMap := given.(map[string]any)
	if given != nil && (!isMap || !c.values.Bool("remerge_sources", false)) {
		return inventory{value: given}
	}
	return inventory{value: hostOfLink(subject, inputs).addTo(sources), generated: given == nil}
}

func (i inventory) check(env plugin.Environment, c *config) {
	if path := i.file(env); path != "" && path != os.DevNull && !files.IsFile(path) && !files.IsDir(path) {
		c.values.Rejectf("sources", "names a device or a pipe; name a regular file or a folder")
	}
	switch value := i.value.(type) {
	case nil, plugin.Unknown, string, map[string]any:
		plain.Walk("", value, func(key string, scalar any) {
			text, _ := scalar.(string)
			if text, isText := remote.KeyText(text); isText && isKeyVariable(key) {
				if err := remote.CheckKey(text); err != nil {
					c.values.Rejectf("sources", "has a bad %s: %v", key, err)
				}
			}
		})
	default:
		c.values.Rejectf("sources", "must be a map of groups, the name of a file or the text of an inventory")
	}
}

// file returns the path of an inventory that names a file or a folder.
func (i inventory) file(env plugin.Environment) string {
	if name, _ := i.value.(string); name != "" && files.Exists(files.Resolve(env, name)) {
		return files.Resolve(env, name)
	}
	return ""
}

func (i inventory) digest(env plugin.Environment) string {
	if path := i.file(env); files.IsFile(path) {
		return files.DigestFile(path)
	}
	return ""
}

// writeInventory returns the argument of -i.
func (w *workspace) writeInventory(i inventory) (string, error) {
	if path := i.file(w.call.Environment); path != "" {
		return path, nil
	}
	text, isText := i.value.(string)
	var parsed map[string]any
	switch {
	case i.value == nil:
		return w.writeVars("inventory.yaml", plugin.Values{"all": plugin.Values{"hosts": nil}}, false)
	case !isText:
		return w.writeVars("inventory.yaml", i.value, i.generated)
	case yaml.Unmarshal([]byte(text), &parsed) == nil && len(parsed) > 0:
		return w.writeVars("inventory.yaml", parsed, w.isLiteral(text))
	case w.isLiteral(text):
		return "", errors.New("sources is INI text that holds a secret or an attribute with a brace, which Ansible would expand; give it as a map")
	case !strings.ContainsAny(text, " \n") && strings.Contains(text, ","):
		return text, nil // a list of hosts
	case !strings.ContainsAny(text, " \n") && (strings.Contains(text, "/") || hasSuffix(text, ".ini", ".yml", ".yaml", ".json")):
		return "", errors.New("sources: there is no inventory file " + text)
	}
	return w.write("inventory", []byte(text+"\n"), 0o600)
}
