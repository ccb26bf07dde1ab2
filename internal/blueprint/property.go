package blueprint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

// valueTypes are the types that need no definition. After the first eight come
// the kinds of a Manager's objects, which are plain names here.
var valueTypes = []string{
	"string", "textarea", "integer", "float", "boolean", "list", "dict", "regex",
	"secret_key", "blueprint_id", "deployment_id", "capability_value", "node_id", "node_type",
	"node_instance", "scaling_group", "operation_name", "plugin_id",
}

var propertyKeys = []string{
	"type", "default", "required", "description", "constraints", "item_type", "display_label", "hidden", "display",
}

// property is the declaration of a property, an input or a data type's field.
type property struct {
	def   field
	what  string
	owner string // the type that declares it
	// replaces is the ancestor's declaration of the same name.
	replaces    *property
	typeName    string
	required    bool
	hidden      bool
	constraints []constraint

	// The rest is set by defaultOf.
	resolved, resolving bool
	data                *typeDef
	item                *property
	value               any
	hasValue            bool
	size                int
}

func (l *loader) readProperty(def field, owner, what string, replaces *property) *property {
	body := def.value
	if !body.isNull() && (!body.isMap() || isCall(body.plain()) && body.get("type") == nil) {
		l.errorf(def.pos(), "%s must be a declaration, not %s; put the value under \"default:\"", what, describe(body.plain()))
		return &property{def: def, what: what, owner: owner, resolved: true}
	}
	l.only(body, what, propertyKeys...)
	l.gate(body.get("item_type"), dsl14, what+": item_type")
	return &property{
		def: def, what: what, owner: owner, replaces: replaces,
		typeName:    l.text(body, "type", what),
		required:    l.flag(body, "required", what, true),
		hidden:      l.flag(body, "hidden", what, false),
		constraints: l.readConstraints(body.get("constraints"), what),
	}
}

// dataType resolves the type that a declaration names, and returns nil for a plain one.
func (l *loader) dataType(written *element, what string) *typeDef {
	name := written.String()
	if name == "" || slices.Contains(valueTypes, name) {
		return nil
	}
	t := l.lookUp(dataTypes, name, written.file)
	if t == nil && !written.file.exempt {
		hint := cmp.Or(suggestKey(l, name, l.section(dataTypes).index), spelling.Suggest(name, valueTypes),
			"; use "+strings.Join(valueTypes[:8], ", ")+" or one of data_types")
		if l.mayBeUnsupported(written) {
			l.warnf(written.pos(), "%s is not checked, since its type %q is unknown%s", what, name, hint)
		} else {
			l.undefined(written.pos(), "%s: unknown type %q%s", what, name, hint)
		}
	}
	if t == nil || t.broken {
		return nil
	}
	return t
}

// defaultOf resolves a declaration and returns its default. That of a data type
// is made by field: the declaration's own, the replaced one's, then the field's.
func (l *loader) defaultOf(p *property) (any, bool) {
	if p.resolved || p.resolving {
		return p.value, p.hasValue
	}
	p.resolving, p.size = true, 1
	defer func() { p.resolved, p.resolving = true, false }()
	body := p.def.value
	if written := body.get("item_type"); !written.isNull() {
		p.item = &property{def: p.def, typeName: written.text, data: l.dataType(written, p.what)}
		p.item.value = l.fieldDefaults(p.item)
	}
	p.data = l.dataType(body.get("type"), p.what)
	if fields := l.fieldDefaults(p); p.data != nil && (p.required || len(fields) > 0) {
		p.value, p.hasValue = fields, true
	}
	if p.replaces != nil && p.data != nil {
		if inherited, found := l.defaultOf(p.replaces); found && p.replaces.data == p.data {
			p.value, p.hasValue = inherited, true
		}
	}
	if written := body.get("default"); written != nil && (!written.isNull() || p.data == nil) {
		at := site{diags: &l.Diagnostics, owner: p.what, noun: "its", path: "default", pos: written.pos(), source: written}
		if written.file.exempt {
			at.diags = new(Diagnostics) // the original plugins give defaults that are not of the declared type
		}
		p.value, p.hasValue = p.conform(written.plain(), p.value, at), true
		p.size += int(written.size)
	}
	return p.value, p.hasValue
}

func (l *loader) fieldDefaults(p *property) map[string]any {
	if p.data == nil {
		return nil
	}
	defaults := map[string]any{}
	for _, name := range sortedKeys(p.data.properties) {
		f := p.data.properties[name]
		if value, found := l.defaultOf(f); found {
			defaults[name] = value
			p.size += f.size
		}
		if p.size > maxValues {
			l.errorf(p.def.pos(), "%s: data types expand its default past the limit of %d values", p.what, maxValues)
			p.data, p.size = nil, 1
			return nil
		}
	}
	return defaults
}

// site is where a value is being checked.
type site struct {
	diags *Diagnostics
	// owner, noun and path make up its name, as in `node "vm": property size`.
	owner, noun, path string
	pos               Position
	source            *element // may be nil
	hidden            bool
}

func (s site) at(key string) site {
	s.path += "." + key
	f, found := s.source.field(key)
	if s.source = f.value; found {
		s.pos = f.pos()
	}
	return s
}

func (s site) String() string {
	name := fmt.Sprintf("%s %q", s.noun, s.path)
	if s.noun == "its" {
		name = "its " + s.path
	}
	if s.owner == "" {
		return name
	}
	return s.owner + ": " + name
}

// conform checks a value against a resolved declaration, and returns it with
// the fields of base, its default, that a data type keeps.
func (p *property) conform(value, base any, at site) any {
	at.hidden = at.hidden || p.hidden
	if value == nil {
		return nil
	}
	if len(p.constraints) > 0 && holdsCall(value) {
		at.diags.errorf(at.pos, "%s has constraints, so it cannot hold a function; give a plain value, or remove the constraints", at)
		return value
	}
	if isCall(value) {
		return value
	}
	if wanted := p.mismatch(value); wanted != "" {
		generous, ok := p.interpret(value)
		if !ok {
			at.diags.errorf(at.pos, "%s must be %s, not %s%s", at, wanted, describe(value), p.quotingHint(value))
			return value
		}
		value = generous
	}
	for _, c := range p.constraints {
		c.check(value, at)
	}
	if items, isList := value.([]any); isList && p.item != nil {
		conformed := make([]any, len(items))
		for i, item := range items {
			conformed[i] = p.item.conform(item, p.item.value, at.at(strconv.Itoa(i)))
		}
		return conformed
	}
	if entries, isMap := value.(map[string]any); isMap && p.data != nil {
		return p.conformFields(entries, base, at)
	}
	return value
}

func (p *property) conformFields(entries map[string]any, base any, at site) map[string]any {
	merged := map[string]any{}
	if defaults, isMap := base.(map[string]any); isMap && !isCall(base) {
		maps.Copy(merged, defaults)
	} else {
		for name, f := range p.data.properties {
			if f.hasValue {
				merged[name] = f.value
			}
		}
	}
	for name, value := range entries {
		if f := p.data.properties[name]; f != nil {
			merged[name] = f.conform(value, merged[name], at.at(name))
			continue
		}
		// Our own data types stand in for those of many releases.
		report := at.diags.errorf
		if p.data.def.value.file.packaged {
			report, merged[name] = at.diags.warnf, value
		}
		report(at.at(name).pos, "%s: data type %s has no field %q%s", at, p.data.name(), name, spelling.Suggest(name, sortedKeys(p.data.properties)))
	}
	return merged
}

// mismatch names the declared type if the value is not of it. As in Cloudify, a
// string is anything.
func (p *property) mismatch(value any) (wanted string) {
	var ok bool
	switch {
	case p.typeName == "integer":
		_, ok = value.(int64)
		wanted = "an integer"
	case p.typeName == "float":
		_, ok = asNumber(value)
		wanted = "a number"
	case p.typeName == "boolean":
		_, ok = value.(bool)
		wanted = "true or false"
	case p.typeName == "list":
		_, ok = value.([]any)
		wanted = "a list"
	case p.typeName == "dict" || p.data != nil:
		_, ok = value.(map[string]any)
		wanted = "a map"
	case p.typeName == "regex":
		text, isText := value.(string)
		_, err := compilePattern(text)
		ok, wanted = isText && err == nil, "a regular expression"
	}
	if ok {
		return ""
	}
	return wanted
}

// interpret takes a value of the wrong type whose meaning is plain: 3.0 as an
// integer, and more for the declarations of packages, which give types where the
// originals gave none.
func (p *property) interpret(value any) (any, bool) {
	if _, isFloat := value.(float64); isFloat && p.typeName == "integer" {
		if whole, ok := asInteger(value); ok {
			return int64(whole), true
		}
	}
	if p.def.value == nil || !p.def.value.file.packaged {
		return value, false
	}
	if p.typeName == "list" || value == "" {
		return value, true
	}
	text, isText := value.(string)
	if !isText {
		return value, false
	}
	return p.fromText(text)
}

// fromText reads a number or boolean of the declared type.
func (p *property) fromText(text string) (any, bool) {
	trimmed := strings.TrimSpace(text)
	switch p.typeName {
	case "integer":
		if number, err := strconv.ParseInt(trimmed, 10, 64); err == nil {
			return number, true
		}
	case "float":
		if number, ok := parseFloat(trimmed); ok {
			return number, true
		}
	case "boolean":
		if truth, ok := resolveScalar(strings.ToLower(trimmed)).(bool); ok {
			return truth, true
		}
	}
	return text, false
}

func (p *property) quotingHint(value any) string {
	if text, isText := value.(string); isText {
		if _, ok := p.fromText(text); ok {
			return "; remove the quotes"
		}
	}
	return ""
}

// unmet lists the required values that are missing at and below path.
func (p *property) unmet(path string, value any, found bool) (paths []string) {
	if !found {
		return []string{path}
	}
	entries, isMap := value.(map[string]any)
	if p.data == nil || !isMap || isCall(value) {
		return nil
	}
	const plenty = 20
	for _, name := range sortedKeys(p.data.properties) {
		f := p.data.properties[name]
		item, found := entries[name]
		if len(paths) < plenty && (f.required || found && !f.isDefault(item)) {
			paths = append(paths, f.unmet(path+"."+name, item, found)...)
		}
	}
	return paths
}

// isDefault reports whether value is the very map that the declaration made.
func (p *property) isDefault(value any) bool {
	entries, isMap := value.(map[string]any)
	defaults, _ := p.value.(map[string]any)
	return isMap && identity(entries) == identity(defaults)
}
