package blueprint

import (
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
)

// SecretNames returns the name of each secret that the model could ever read,
// in any operation and on any instance. A name comes as its known pieces, with
// any text between them: what depends on an instance cannot be known here.
func (e *Evaluator) SecretNames() (names [][]string) {
	static := &Evaluator{Model: e.Model, Inputs: e.Inputs, Deployment: e.Deployment}
	scan := func(tree any, in frame) {
		jsontree.Rewrite(tree, func(value any, path []string) (any, bool) {
			if function, argument, ok := asCall(value); ok && function == "get_secret" {
				if list, isList := argument.([]any); isList && len(list) > 0 {
					argument = list[0]
				}
				names = append(names, static.pieces(argument, in))
			} else if len(path) > 0 && path[len(path)-1] == "key_name" && value != nil {
				// A key node reads and sets the two halves of its pair itself.
				for _, half := range []string{"_private", "_public"} {
					names = append(names, static.pieces(map[string]any{"concat": []any{value, half}}, in))
				}
			}
			return nil, false
		})
	}
	scanOperations := func(operations map[string]*Operation, in frame) {
		for _, operation := range operations {
			scan(operation.Inputs, in)
		}
	}
	m := e.Model
	for _, n := range m.Nodes {
		own := frame{self: subject{node: n.Name}}
		scan([]any{n.Properties, n.Scale.Default, n.Scale.Min, n.Scale.Max}, own)
		scanOperations(n.Operations, own)
		for _, r := range n.Relationships {
			between := frame{own.self, own.self, subject{node: r.Target}}
			scan(r.Properties, between)
			scanOperations(r.SourceOperations, between)
			scanOperations(r.TargetOperations, between)
		}
	}
	rest := []any{e.Inputs, m.Labels}
	for name, input := range m.Inputs {
		if _, given := e.Inputs[name]; !given {
			rest = append(rest, input.Default)
		}
	}
	for _, group := range m.Groups {
		if group.Scale != nil {
			rest = append(rest, group.Scale.Default, group.Scale.Min, group.Scale.Max)
		}
	}
	for _, output := range m.Outputs {
		rest = append(rest, output.Value)
	}
	for _, declared := range m.Plugins {
		rest = append(rest, declared.Properties)
	}
	for _, workflow := range m.Workflows {
		rest = append(rest, workflow.Parameters)
	}
	scan(rest, frame{})
	return names
}

// pieces evaluates as much of a name as it can.
func (e *Evaluator) pieces(name any, in frame) []string {
	if value, err := e.evalIn(name, Scope{}, in); err == nil && pendingIn(value) == nil {
		if path, isPath := value.([]any); isPath && len(path) > 0 {
			value = path[0]
		}
		return []string{pythonText(value)}
	}
	function, argument, _ := asCall(name)
	parts, isList := argument.([]any)
	if function != "concat" || !isList {
		return []string{"", ""}
	}
	pieces := []string{""}
	for _, part := range parts {
		next := e.pieces(part, in)
		pieces[len(pieces)-1] += next[0]
		pieces = append(pieces, next[1:]...)
	}
	return pieces
}
