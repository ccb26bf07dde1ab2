package blueprint

import (
	"fmt"
	"strings"
)

// readWorkflows reads all but Cloudify's own workflows, which the engine has built in.
func (l *loader) readWorkflows() {
	for _, def := range l.section("workflows").entries {
		def = l.asBuiltin(def)
		body, what := def.value, fmt.Sprintf("workflow %q", def.key)
		mapping := body.String()
		if body.kind != scalarElement {
			l.only(body, what, "mapping", "parameters", "is_cascading", "availability_rules", "description", "operation", "node_types")
			l.gate(body.get("availability_rules"), dsl14, what+": availability_rules")
			mapping = l.text(body, "mapping", what)
		}
		if strings.HasPrefix(mapping, "default_workflows.") || mapping == "" && builtinWorkflows[def.key] {
			continue
		}
		w := &Workflow{Pos: def.pos(), Operation: l.text(body, "operation", what), Parameters: map[string]any{}, types: map[string]any{}}
		switch {
		case mapping == "" && w.Operation == "":
			l.errorf(def.pos(), "%s has no mapping; add one, or an operation and node_types", what)
		case builtinWorkflows[def.key] && !body.file.exempt:
			l.warnf(def.pos(), "%s is built in, so this mapping is ignored; remove it", what)
			continue
		}
		for _, item := range l.list(body.get("node_types"), what+": node_types") {
			name := item.value.String()
			if t, found := l.section(nodeTypes).find(name, body.file); found {
				name = t.key
			} else if !body.file.exempt {
				l.undefined(item.pos(), "%s: unknown node type %q%s", what, name, l.explainType(nodeTypes, name))
			}
			w.NodeTypes = append(w.NodeTypes, name)
		}
		for _, parameter := range l.mapping(body.get("parameters"), what+": parameters") {
			p := l.readProperty(parameter, "", fmt.Sprintf("%s: parameter %q", what, parameter.key), nil)
			w.Parameters[parameter.key], _ = l.defaultOf(p)
			// The built-in plugins check their own, and take more than they declare.
			if p.typeName != "" && p.data == nil && !body.file.exempt {
				w.types[parameter.key] = p.typeName
			}
		}
		l.model.Workflows[def.key] = w
	}
}

// Bind checks the given parameters against their plain types, and returns them converted.
func (w *Workflow) Bind(given map[string]Given) (map[string]any, Diagnostics) {
	var diags Diagnostics
	bound := make(map[string]any, len(given))
	for name, g := range given {
		typeName, _ := w.types[name].(string)
		p, value := &property{typeName: typeName}, g.Value
		if text, isText := value.(string); isText && g.Text {
			value = p.fromFlag(text)
		}
		bound[name] = p.conform(value, nil, site{diags: &diags, noun: "parameter", path: name, pos: g.Pos})
	}
	return bound, diags.Sorted()
}

// asBuiltin completes a workflow in a copy of a built-in plugin's file, which
// names Python code, with the operation that does its work here.
func (l *loader) asBuiltin(def field) field {
	if f := def.value.file; !f.exempt || f.packaged {
		return def
	}
	for _, p := range l.options.Packages {
		if p.Builtin && l.defines(p, "workflows", def.key) {
			return fillIn(def, field{value: l.peeked[p.Name].root.get("workflows").get(def.key)})
		}
	}
	return def
}

var builtinWorkflows = map[string]bool{
	"install": true, "uninstall": true, "update": true, "scale": true, "heal": true,
	"start": true, "stop": true, "restart": true, "execute_operation": true, "check_status": true,
}
