package blueprint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

const (
	rootType    = "cloudify.nodes.Root"
	computeType = "cloudify.nodes.Compute"

	dependsOn          = "cloudify.relationships.depends_on"
	connectedTo        = "cloudify.relationships.connected_to"
	containedIn        = "cloudify.relationships.contained_in"
	dependsOnOperation = "cloudify.relationships.depends_on_lifecycle_operation"
)

var typeKeys = []string{"derived_from", "description", "properties", "version"}

var typeNouns = map[string]string{nodeTypes: "node type", relationshipTypes: "relationship type", dataTypes: "data type"}

// interfaceKeys are the keys under which each kind of type maps operations.
var interfaceKeys = map[string][]string{
	nodeTypes:         {"interfaces"},
	relationshipTypes: {"source_interfaces", "target_interfaces"},
}

type typeKey struct{ section, name string }

// typeDef is a node, relationship or data type with all that it inherits.
type typeDef struct {
	def field
	// lineage is the type's name followed by its ancestors'.
	lineage    []string
	properties map[string]*property
	// operations are by interface key, then by full name.
	operations map[string]map[string]*operationDef
	// precedes holds the patterns of [installBefore], and namings those of [installAfter].
	precedes []string
	namings  []naming
	// broken is set when an ancestor is undefined, or the type derives from itself.
	broken bool
	// missing is the undefined ancestor.
	missing *element

	// The rest is worked out when a template first needs it.
	kind   *kind
	unmet  map[string][]string
	mapped map[mappedKey]map[string]*Operation
}

func (t *typeDef) name() string { return t.def.key }

// lookUp resolves a type, and returns nil if it is not defined.
func (l *loader) lookUp(section, name string, user *file) *typeDef {
	def, found := l.section(section).find(name, user)
	if !found {
		return nil
	}
	key := typeKey{section, def.key}
	if t := l.types[key]; t != nil {
		return t
	}
	t := &typeDef{
		def:        def,
		properties: map[string]*property{},
		operations: map[string]map[string]*operationDef{},
		mapped:     map[mappedKey]map[string]*Operation{},
	}
	l.types[key] = t
	what := fmt.Sprintf("%s %q", typeNouns[section], def.key)
	keys := slices.Concat(typeKeys, interfaceKeys[section])
	for _, key := range []string{installBefore, installAfter} {
		if section == nodeTypes && def.value.get(key) != nil { // it is no key of Cloudify's, so messages do not offer it
			keys = append(keys, key)
		}
	}
	l.only(def.value, what, keys...)
	l.inherit(t, section, what)
	for _, pattern := range l.list(def.value.get(installBefore), what+": "+installBefore) {
		t.precedes = append(slices.Clip(t.precedes), pattern.value.String())
	}
	for _, entry := range l.mapping(def.value.get(installAfter), what+": "+installAfter) {
		named := naming{property: entry.key}
		for _, pattern := range l.list(entry.value, what+": "+installAfter+": "+entry.key) {
			named.patterns = append(named.patterns, pattern.value.String())
		}
		t.namings = append(slices.Clip(t.namings), named)
	}
	for _, entry := range l.mapping(def.value.get("properties"), what+": properties") {
		t.properties[entry.key] = l.readProperty(entry, t.name(), fmt.Sprintf("%s: property %q", what, entry.key), t.properties[entry.key])
	}
	for _, key := range interfaceKeys[section] {
		own := l.readInterfaces(def.value.get(key), what, t.name(), t.operations[key])
		if len(own) > 0 {
			inherited := t.operations[key]
			t.operations[key] = make(map[string]*operationDef, len(own)+len(inherited))
			maps.Copy(t.operations[key], inherited)
			maps.Copy(t.operations[key], own)
		}
	}
	return t
}

// inherit fills in the lineage, which stays nil while the ancestors are resolved.
func (l *loader) inherit(t *typeDef, section, what string) {
	lineage := []string{t.name()}
	defer func() { t.lineage = lineage }()
	name := l.text(t.def.value, "derived_from", what)
	if name == "" {
		return
	}
	written := t.def.value.get("derived_from")
	switch parent := l.lookUp(section, name, written.file); {
	case parent == nil:
		t.broken, t.missing = true, written
	case parent.lineage == nil:
		l.errorf(written.pos(), "%s derives from itself through %q; break the cycle", what, name)
		t.broken = true
	case len(parent.lineage) > maxNesting:
		l.errorf(written.pos(), "%s has more than the limit of %d ancestors", what, maxNesting)
		t.broken = true
	default:
		t.broken, t.missing, t.precedes, t.namings = parent.broken, parent.missing, parent.precedes, parent.namings
		lineage = append(lineage, parent.lineage...)
		maps.Copy(t.properties, parent.properties)
		maps.Copy(t.operations, parent.operations)
	}
}

// checkTypes resolves the blueprint's own types, used or not. Packaged ones are
// resolved only when something needs them.
func (l *loader) checkTypes() {
	for _, section := range []string{dataTypes, nodeTypes, relationshipTypes} {
		for _, def := range l.section(section).entries {
			if def.value.file.exempt {
				continue
			}
			t := l.lookUp(section, def.key, new(file))
			if t.missing != nil && t.missing == def.value.get("derived_from") && !l.mayBeUnsupported(t.missing) {
				l.undefined(t.missing.pos(), "%s %q derives from the unknown type %q%s", typeNouns[section], t.name(), t.missing.text, l.explainType(section, t.missing.text))
			}
			l.prepare(t)
		}
	}
}

// mayBeUnsupported reports whether an undefined type may be one that Cloudify
// has and we lack. Naming such a type is an error only where a node needs it.
func (l *loader) mayBeUnsupported(name *element) bool {
	return len(l.absent) > 0 || name.file.exempt || strings.HasPrefix(name.text, "cloudify.")
}

func (l *loader) explainType(section, name string) string {
	return l.whyUndefined(section, name, suggestKey(l, name, l.section(section).index))
}

// typeOf returns the type of a node or relationship template, or reports why
// the template cannot be used.
func (l *loader) typeOf(section string, template field, what string) *typeDef {
	written := template.value.get("type")
	if written.isNull() {
		if template.value.isMap() || template.value.isNull() {
			l.errorf(template.pos(), "%s has no type; add one, such as \"type: %s\"", what, map[string]string{nodeTypes: rootType, relationshipTypes: dependsOn}[section])
		}
		return nil
	}
	name := l.text(template.value, "type", what)
	t := l.lookUp(section, name, written.file)
	refused, reason := l.unsupportedAncestor(section, name, t)
	switch {
	case written.kind != scalarElement:
	case refused != "":
		l.errorf(written.pos(), "%s: type %s is not supported: %s", what, refused, reason)
	case t == nil:
		l.undefined(written.pos(), "%s: unknown %s %q%s", what, typeNouns[section], name, l.explainType(section, name))
	case t.missing != nil && l.mayBeUnsupported(t.missing):
		l.undefined(written.pos(), "%s: type %q derives from the unknown type %q%s", what, name, t.missing.text, l.explainType(section, t.missing.text))
	case t.broken:
	default:
		l.prepare(t)
		return t
	}
	return nil
}

// prepare works out a type's defaults, and what they leave for a template to give.
func (l *loader) prepare(t *typeDef) {
	if t.kind != nil {
		return
	}
	t.kind = &kind{names: sortedKeys(t.properties), defaults: map[string]any{}}
	t.unmet = map[string][]string{}
	for _, name := range t.kind.names {
		p := t.properties[name]
		value, found := l.defaultOf(p)
		if found {
			t.kind.defaults[name] = value
		}
		if p.required {
			if unmet := p.unmet(name, value, found); len(unmet) > 0 {
				t.unmet[name] = unmet
			}
		}
	}
}

// applyProperties lays a template's properties over its type's defaults.
func (l *loader) applyProperties(t *typeDef, template field, what string) map[string]any {
	written := template.value.get("properties")
	entries := l.mapping(written, what+": properties")
	values := t.kind.defaults
	if len(entries) > 0 {
		values = maps.Clone(values)
	}
	var unmet []string
	for _, entry := range entries {
		p := t.properties[entry.key]
		if p == nil {
			hint := suggestKey(l, entry.key, t.properties)
			if hint == "" {
				if similar := spelling.Kindred(entry.key, sortedKeys(t.properties)); len(similar) > 0 {
					hint = spelling.Offer(similar...)
				}
				hint += "; remove it, or declare it in a derived type"
			}
			l.errorf(entry.pos(), "%s: type %s has no property %q%s", what, t.name(), entry.key, hint)
			continue
		}
		at := site{diags: &l.Diagnostics, owner: what, noun: "property", path: entry.key, pos: entry.pos(), source: entry.value}
		values[entry.key] = p.conform(entry.value.plain(), values[entry.key], at)
		unmet = append(unmet, p.unmet(entry.key, values[entry.key], true)...)
	}
	for name, paths := range t.unmet {
		if written.get(name) == nil {
			unmet = append(unmet, paths...)
		}
	}
	if external, _ := values["use_external_resource"].(bool); len(unmet) > 0 && !external {
		slices.Sort(unmet)
		l.errorf(template.pos(), "%s lacks what type %s requires; add under properties: %s", what, t.name(), strings.Join(unmet, ", "))
	}
	return values
}
