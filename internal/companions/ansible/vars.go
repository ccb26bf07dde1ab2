package ansible

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/companions/remote"
	input "github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// literalTexts returns the texts that Ansible must not expand, because they
// came from a secret or an attribute and look like templates.
func literalTexts(subject *plugin.Subject) []string {
	texts := slices.Concat(subject.Verbatim, subject.Secrets, input.New(subject.Node.Memo).Strings(memoLiteral))
	texts = slices.DeleteFunc(texts, func(text string) bool { return !strings.Contains(text, "{") })
	slices.Sort(texts)
	return slices.Compact(texts)
}

// isLiteral reports whether any text in a tree holds one that must not be expanded.
func (w *workspace) isLiteral(tree any) bool {
	found := false
	plain.Walk("", tree, func(_ string, scalar any) {
		text, _ := scalar.(string)
		found = found || slices.ContainsFunc(w.literal, func(literal string) bool { return strings.Contains(text, literal) })
	})
	return found
}

func isKeyVariable(name string) bool {
	return name == "ansible_ssh_private_key_file" || name == "ansible_private_key_file"
}

// writeVars saves an inventory or a set of variables, and returns its path. If
// literal is set, none of it is a template.
func (w *workspace) writeVars(name string, tree any, literal bool) (string, error) {
	node, err := w.toYAML("", tree, literal)
	if err != nil {
		return "", err
	}
	text, err := yaml.Marshal(node)
	if err != nil {
		return "", fmt.Errorf("write %s: %w", name, err)
	}
	return w.write(name, text, 0o600)
}

func (w *workspace) toYAML(key string, tree any, literal bool) (*yaml.Node, error) {
	node := &yaml.Node{}
	var err error
	add := func(key string, item any, literal bool) {
		if err == nil {
			var child *yaml.Node
			child, err = w.toYAML(key, item, literal)
			node.Content = append(node.Content, child)
		}
	}
	switch tree := tree.(type) {
	case map[string]any:
		node.Kind = yaml.MappingNode
		for _, key := range slices.Sorted(maps.Keys(tree)) {
			add("", key, literal)
			add(key, tree[key], literal)
		}
	case []any:
		node.Kind = yaml.SequenceNode
		for _, item := range tree {
			add("", item, literal)
		}
	case string:
		literal = strings.Contains(tree, "{") && (literal || w.isLiteral(tree))
		if isKeyVariable(key) && tree != "" && (literal || !strings.Contains(tree, "{{")) {
			if tree, err = w.keyFile(tree); err != nil {
				return nil, fmt.Errorf("%s: %w", key, err)
			}
		}
		// Ansible reads YAML 1.1, in which many a bare word is a number or a boolean.
		node.Kind, node.Style, node.Value, node.Tag = yaml.ScalarNode, yaml.DoubleQuotedStyle, tree, "!!str"
		if literal {
			node.Tag = "!unsafe"
		}
	default:
		err = node.Encode(tree)
	}
	return node, err
}

// keyFile returns the path of a private key that is given as text or as a path.
func (w *workspace) keyFile(value string) (string, error) {
	text, isText := remote.KeyText(value)
	if !isText {
		path, err := remote.KeyPath(w.call.Environment, value)
		if err != nil {
			return "", err
		}
		data, err := userfile.Read(path)
		if err != nil {
			return "", fmt.Errorf("read the key file %s: %w", path, err)
		}
		// OpenSSH gets a copy only of what it could not read, since it seeks a certificate beside the key.
		if text, isText = remote.KeyText(string(userfile.Decode(data))); !isText || strings.TrimSpace(text) == strings.TrimSpace(string(data)) {
			return path, nil
		}
	}
	if err := remote.CheckKey(text); err != nil {
		return "", err
	}
	w.keys++
	return w.write(fmt.Sprintf("keys/%d", w.keys), []byte(text), 0o600)
}
