package blueprint

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gcp-provision/gcp-provision/plugin"

	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

func (l *loader) readInputs() {
	for _, def := range l.section("inputs").entries {
		p := l.readProperty(def, "", fmt.Sprintf("input %q", def.key), nil)
		value, found := l.defaultOf(p)
		complete := value != nil && len(p.unmet(def.key, value, found)) == 0
		if !complete && def.value.get("default").isNull() {
			value = nil
		} else if !complete {
			l.errorf(def.pos(), "%s: its default lacks required fields; add %s", p.what, strings.Join(p.unmet(def.key, value, found), ", "))
		}
		l.model.Inputs[def.key] = &Input{
			Pos: def.pos(), Type: p.typeName, Hidden: p.hidden,
			Required: p.required && value == nil, Default: value, schema: p,
		}
	}
}

// BindInputs checks the given values against the declared inputs, and returns
// them converted. A required input that is missing is an error, or with lenient
// a warning; it then evaluates to [plugin.Unknown]. A thawed model checks plain
// types only.
func (m *Model) BindInputs(given map[string]Given, lenient bool) (map[string]any, Diagnostics) {
	var diags Diagnostics
	bound := make(map[string]any, len(given))
	for name, g := range given {
		input := m.Inputs[name]
		if input == nil {
			diags.errorf(g.Pos, "input %q is given but not declared in the blueprint%s", name, cmp.Or(spelling.Suggest(name, sortedKeys(m.Inputs)), "; remove it"))
			continue
		}
		if !plugin.Known(g.Value) { // a parent's value is checked once it is known
			bound[name] = g.Value
			continue
		}
		p := cmp.Or(input.schema, &property{typeName: input.Type, hidden: input.Hidden})
		at := site{diags: &diags, noun: "input", path: name, pos: cmp.Or(g.Pos, input.Pos)}
		value := g.Value
		if text, isText := value.(string); isText && g.Text {
			value = p.fromFlag(text)
		}
		value = p.conform(value, p.value, at)
		if unmet := p.unmet(name, value, true); len(unmet) > 0 {
			diags.errorf(at.pos, "%s lacks required fields; add %s", at, strings.Join(unmet, ", "))
		}
		if value == nil && input.schema != nil && input.schema.required {
			diags.warnf(at.pos, "%s is given with no value, so it is null; fill it in, or remove it", at)
		}
		if readsAttributes(value) {
			diags.warnf(at.pos, "%s reads an attribute, and a given input does not order the nodes; make sure that a relationship does", at)
		}
		bound[name] = value
	}
	report := diags.errorf
	if lenient {
		report = diags.warnf
	}
	for name, input := range m.Inputs {
		if _, found := bound[name]; input.Required && !found {
			report(input.Pos, "input %q is required; give it with -i %s=VALUE or in an inputs file", name, name)
		}
	}
	return bound, diags.Sorted()
}

// fromFlag reads the text of a flag as the declared type. Where that says
// little, the default shows what is meant.
func (p *property) fromFlag(text string) any {
	if value, ok := p.fromText(text); ok {
		return value
	}
	parsed := ParseFlagValue(text)
	_, isList := parsed.([]any)
	_, isMap := parsed.(map[string]any)
	switch {
	case p.typeName == "list" && !isList && !isCall(parsed) && !strings.HasPrefix(text, "["):
		return p.listFromFlag(text)
	case p.typeName == "list", p.typeName == "dict", p.data != nil:
		return parsed
	}
	switch p.value.(type) {
	case string:
		return text
	case bool:
		if truth, ok := resolveScalar(text).(bool); ok {
			return truth
		}
	case []any, map[string]any:
		if (isList || isMap) && !isCall(p.value) {
			return parsed
		}
	}
	if p.typeName == "" && !p.hidden || p.typeName == "" && (isList || isMap) {
		return parsed
	}
	return text
}

// listFromFlag reads "a,b" as a list, and "" as an empty one.
func (p *property) listFromFlag(text string) []any {
	items := []any{}
	for part := range strings.SplitSeq(text, ",") {
		if part = strings.TrimSpace(part); part != "" {
			items = append(items, cmp.Or(p.item, new(property)).fromFlag(part))
		}
	}
	return items
}

func readsAttributes(value any) (reads bool) {
	eachCall(value, func(call map[string]any) {
		name, argument, _ := asCall(call)
		reads = reads || functions[name].reads == readsAttribute || readsAttributes(argument)
	})
	return reads
}
