package blueprint

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

// The sections that define types.
const (
	nodeTypes         = "node_types"
	relationshipTypes = "relationships"
	dataTypes         = "data_types"
)

// sectionRule says when a section may be written, and when its entries may be
// spread over several files.
type sectionRule struct {
	since, mergesSince dslVersion
	// named sections hold definitions by name; the others are not merged.
	named bool
}

var sectionRules = map[string]sectionRule{
	versionKey: {}, "imports": {}, "metadata": {}, "deployment_settings": {}, "resource_tags": {},
	"blueprint_labels": {}, "upload_resources": {},
	"description":     {since: dsl12},
	"dsl_definitions": {since: dsl12},

	nodeTypes:         {named: true},
	relationshipTypes: {named: true},
	dataTypes:         {named: true, since: dsl12},
	"plugins":         {named: true},
	"workflows":       {named: true},
	"groups":          {named: true},
	"policy_types":    {named: true},
	"policy_triggers": {named: true},
	"policies":        {named: true, since: dsl13},
	"labels":          {named: true},
	"inputs":          {named: true, mergesSince: dsl13},
	"outputs":         {named: true, mergesSince: dsl13},
	"capabilities":    {named: true, mergesSince: dsl13},
	"node_templates":  {named: true, mergesSince: dsl13},
}

// section holds definitions in the order written, under their namespaced names.
type section struct {
	entries []field
	index   map[string]int
}

func (l *loader) section(name string) *section {
	if l.sections[name] == nil {
		l.sections[name] = &section{index: map[string]int{}}
	}
	return l.sections[name]
}

// find looks up a name as a file uses it: in the file's namespace, then outside.
func (s *section) find(name string, user *file) (field, bool) {
	for _, candidate := range [...]string{user.qualify(name), name} {
		if i, found := s.index[candidate]; found {
			return s.entries[i], true
		}
	}
	return field{}, false
}

// mergeFiles gathers the sections of all files. The base types are always
// there, overridden by whatever else is defined, even if nothing imports them.
func (l *loader) mergeFiles() {
	for _, f := range l.files {
		l.mergeFile(f, false)
	}
	if !slices.ContainsFunc(l.files, func(f *file) bool { return f.packaged && f.name == baseTypesName }) {
		if base := baseSource(); l.open(base.file, base.data) {
			l.mergeFile(base.file, true)
		}
	}
}

func (l *loader) mergeFile(f *file, asBase bool) {
	for _, top := range f.root.entries() {
		rule, known := sectionRules[top.key]
		if !known && !f.exempt {
			l.errorf(top.pos(), "unknown section %q%s", top.key, spelling.Suggest(top.key, sortedKeys(sectionRules)))
		}
		heading := &element{file: f, line: top.line, column: top.column}
		l.gate(heading, rule.since, "the "+top.key+" section")
		if !rule.named {
			continue
		}
		s := l.section(top.key)
		if len(s.entries) > 0 {
			l.gate(heading, rule.mergesSince, "having "+top.key+" in more than one file")
		}
		for _, def := range l.mapping(top.value, top.key) {
			if top.key != "labels" {
				def.key = f.qualify(def.key)
			}
			if i, repeated := s.index[def.key]; !repeated {
				s.index[def.key] = len(s.entries)
				s.entries = append(s.entries, def)
			} else if !asBase {
				s.entries[i] = l.redefine(top.key, s.entries[i], def)
			}
		}
	}
}

// redefine decides between two definitions of one name.
func (l *loader) redefine(section string, first, second field) field {
	switch {
	case section == "labels":
	case section == "workflows":
		return fillIn(first, second)
	case section == "node_templates" && onlyRelationships(second.value):
		l.extensions = append(l.extensions, second)
	case section == "node_templates" && onlyRelationships(first.value):
		l.extensions = append(l.extensions, first)
		return second
	case strings.HasPrefix(first.key, "cloudify.") && section != "node_templates":
		if !first.value.file.exempt {
			l.warnf(first.pos(), "%s is replaced by its definition in %s; derive a type with another name", first.key, second.value.file.name)
		}
		return second
	case first.value.file.exempt && second.value.file.exempt:
		// Two copies of one plugin's definitions.
	case section == "plugins" && (first.key == scriptPlugin || l.builtinPackage(first) != "" && l.builtinPackage(first) == l.builtinPackage(second)):
	default:
		l.errorf(second.pos(), "%s: %q is already defined at %s; rename one, or import its file with a namespace", section, first.key, first.pos())
	}
	return first
}

func onlyRelationships(template *element) bool {
	return len(template.entries()) == 1 && template.get("relationships") != nil
}

// fillIn gives a definition the keys of another that it lacks.
func fillIn(first, second field) field {
	if !first.value.isMap() {
		return first
	}
	filled := *first.value
	filled.fields, filled.value = slices.Clone(filled.fields), nil
	for _, entry := range second.value.entries() {
		if filled.get(entry.key) == nil {
			filled.fields = append(filled.fields, entry)
		}
	}
	first.value = &filled
	return first
}
