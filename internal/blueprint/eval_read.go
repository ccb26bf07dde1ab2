package blueprint

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// follow reads a path in an input or property, whose name is path[0] and whose
// value is root. It evaluates only what the path needs, so that one part of a
// value may read another.
func (r *evaluation) follow(root any, node string, path []any, in *frame) (any, error) {
	value, steps := descend(root, path[1:])
	steps++
	if steps < len(path) && !isCall(value) {
		return pick(value, node, path, steps)
	}
	switch value.(type) {
	case map[string]any, []any:
	default:
		return r.eval(value, in)
	}
	ref := reference{node, dotted(path[:steps])}
	if start := slices.Index(r.reading, ref); start >= 0 {
		return nil, absentError{cycleError(r.reading[start:])}
	}
	if len(r.reading) >= maxReferences {
		return nil, fmt.Errorf("%s is at the end of a chain of more than %d references; shorten it", ref, maxReferences)
	}
	before := r.marks()
	r.reading = append(r.reading, ref)
	value, err := r.eval(value, in)
	r.reading = r.reading[:len(r.reading)-1]
	if err != nil || steps == len(path) {
		return value, err
	}
	if value, err = pick(value, node, path, steps); err == nil {
		r.inherit(value, before)
	}
	return value, err
}

func (r *evaluation) input(path []any, in *frame) (any, error) {
	name := pythonText(path[0])
	declared := r.Model.Inputs[name]
	if declared == nil {
		return nil, unknownInput(name, spelling.Suggest(name, sortedKeys(r.Model.Inputs)))
	}
	value, given := r.Inputs[name]
	if !given {
		if declared.Required {
			return plugin.Unknown{}, nil
		}
		value = declared.Default
	}
	if !declared.Hidden {
		return r.follow(value, "", path, in)
	}
	value, err := r.follow(value, "", path[:1], in)
	if err != nil {
		return nil, err
	}
	r.markSecret(value)
	if value, err = pick(value, "", path, 1); err == nil && len(path) > 1 {
		r.markSecret(value)
	}
	r.noteShort(value, "hidden input %q", name)
	return value, err
}

func unknownInput(name, suggestion string) error {
	return fmt.Errorf("get_input names %q, which is not declared under inputs%s", name, suggestion)
}

func unknownNode(function, name, suggestion string) error {
	return fmt.Errorf("%s names %q, which is not a node%s", function, name, suggestion)
}

func (r *evaluation) readNode(function string, arguments []any, in *frame) (any, error) {
	name, path := pythonText(arguments[0]), arguments[1:]
	of := in.resolve(name)
	node := r.Model.Node(of.node)
	switch {
	case of.node == "" && isRelative(name):
		return nil, misplaced(name)
	case node == nil:
		return nil, unknownNode(function, name, spelling.Suggest(name, sortedKeys(r.Model.byName)))
	case node.refused:
		return plugin.Unknown{}, nil
	case function == "get_property":
		return r.property(node, of.instance, path)
	case function != "get_attribute":
		return r.attributesOfAll(function, node, path)
	case of.instance == nil && r.scope.One == nil:
		return plugin.Unknown{}, nil
	case of.instance == nil:
		var err error
		if of.instance, err = r.scope.One(node.Name); err != nil || of.instance == nil {
			return nil, err
		}
	}
	value, err := r.attribute(node, of.instance, path)
	if (value == nil || value == "") && r.scope.Absent != nil && !isRelative(name) {
		if key := pythonText(path[0]); of.instance.Attribute(key) == nil && (value == "" || !node.kind.declares(key)) {
			r.scope.Absent(of.instance, key)
		}
	}
	return value, err
}

func (r *evaluation) property(node *Node, instance Instance, path []any) (any, error) {
	name := pythonText(path[0])
	value, found := node.Properties[name]
	if !found && !node.kind.declares(name) {
		return nil, absentError{node.unknownProperty(name)}
	}
	return r.follow(value, node.Name, path, &frame{self: subject{node.Name, instance}})
}

func (n *Node) unknownProperty(name string) error {
	return fmt.Errorf("get_property: node %q has no property %q%s", n.Name, name, spelling.Suggest(name, n.kind.names))
}

func (r *evaluation) attribute(node *Node, instance Instance, path []any) (any, error) {
	name := pythonText(path[0])
	root := instance.Attribute(name)
	if root == nil || isPending(root) {
		switch name {
		case "node_instance_id":
			return instance.ID(), nil
		case "node_instance_index":
			return int64(instance.Index()), nil
		}
	}
	value := root
	for _, key := range path[1:] {
		if !isPending(value) {
			value, _ = step(value, key)
		}
	}
	if value != nil {
		r.markLiteral(value)
		return value, nil
	}
	if _, found := node.Properties[name]; !found {
		return nil, nil
	}
	value, err := r.property(node, instance, path)
	if _, absent := err.(absentError); absent { //nolint:errorlint // only this very path may be absent, not one that it reads
		return nil, nil
	}
	return value, err
}

func (r *evaluation) attributesOfAll(function string, node *Node, arguments []any) (any, error) {
	if r.scope.All == nil {
		return plugin.Unknown{}, nil
	}
	list, byID := []any{}, map[string]any{}
	for _, instance := range r.scope.All(node.Name) {
		if function == "get_attributes_list" {
			value, err := r.attribute(node, instance, arguments)
			if err != nil {
				return nil, err
			}
			list = append(list, value)
			continue
		}
		values := map[string]any{}
		for _, argument := range arguments {
			path, isPath := argument.([]any)
			if !isPath || len(path) == 0 {
				path = []any{argument}
			}
			value, err := r.attribute(node, instance, path)
			if err != nil {
				return nil, err
			}
			values[dotted(path)] = value
		}
		byID[instance.ID()] = values
	}
	if function == "get_attributes_list" {
		return list, nil
	}
	return byID, nil
}

func (r *evaluation) secret(path []any) (any, error) {
	name := pythonText(path[0])
	if r.Secret == nil {
		return Missing{name}, nil
	}
	text, found := r.Secret(name)
	if !found {
		return Missing{name}, nil
	}
	r.markSecret(text)
	if len(path) == 1 {
		r.noteShort(text, "secret %q", name)
		r.markLiteral(text)
		return text, r.spend(weigh(text))
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil {
		return nil, fmt.Errorf("get_secret: secret %q is not JSON, so it has no key %q", name, pythonText(path[1]))
	}
	for _, key := range path[1:] {
		if value, found = step(value, key); !found {
			return nil, fmt.Errorf("get_secret: secret %q has nothing at %s", name, dotted(path[1:]))
		}
	}
	value = jsontree.Rewrite(value, func(value any, _ []string) (any, bool) {
		number, ok := value.(json.Number)
		if !ok {
			return nil, false
		}
		return resolveJSONNumber(number.String()), true
	})
	r.noteShort(value, "secret %q", dotted(path))
	r.markSecret(value)
	r.markLiteral(value)
	return value, r.spend(weigh(text))
}

func (r *evaluation) label(path []any, in *frame) (any, error) {
	key := strings.ToLower(pythonText(path[0]))
	values, found := r.Model.Labels[key]
	if !found {
		return nil, unknownLabel(key, r.Model)
	}
	ref := reference{"labels", key}
	if start := slices.Index(r.reading, ref); start >= 0 {
		return nil, fmt.Errorf("get_label: label %q reads itself; give it a plain value", key)
	}
	r.reading = append(r.reading, ref)
	values, err := r.eval(values, in)
	r.reading = r.reading[:len(r.reading)-1]
	if err != nil || len(path) == 1 || isPending(values) {
		return values, err
	}
	value, found := step(values, path[1])
	if !found {
		return nil, fmt.Errorf("get_label: label %q %s", key, missingStep(values, path[1]))
	}
	return value, nil
}

func unknownLabel(key string, m *Model) error {
	return fmt.Errorf("get_label names %q, which is neither declared under labels nor given with --label%s", key, spelling.Suggest(key, sortedKeys(m.Labels)))
}

// system answers get_sys as a Manager with one tenant and one user would.
func system(deployment string, path []any) (any, error) {
	switch dotted(path) {
	case "tenant.name":
		return "default_tenant", nil
	case "deployment.id", "deployment.name", "deployment.blueprint":
		return deployment, nil
	case "deployment.owner":
		return "admin", nil
	}
	return nil, misuse("get_sys")
}
