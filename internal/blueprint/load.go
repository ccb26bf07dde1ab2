package blueprint

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// Package is a plugin package that a blueprint can import.
type Package struct {
	// Name is what an import calls it, such as cloudify-gcp-plugin.
	Name, Version, Distribution string
	// Schema is its plugin.yaml.
	Schema []byte
	// Builtin says that this program serves its operations.
	Builtin bool
}

// Options are what a blueprint's imports can reach.
type Options struct {
	Packages []Package
	// Client fetches imported URLs. Nil means http.DefaultClient.
	Client *http.Client
	// Blueprint, if set, returns the main file of the blueprint that an import names by its id.
	Blueprint func(id string) (string, error)
	// HasLabel, if set, reports whether the deployment has a label that the blueprint need not declare.
	HasLabel func(key string) bool
}

// Load reads a blueprint and its imports, and reports every problem that shows
// without the inputs. It returns a model whenever it could make out the nodes,
// even beside errors; such a model has no cycle and no dangling relationship.
func Load(ctx context.Context, path string, options Options) (*Model, Diagnostics) {
	location, err := filepath.Abs(path)
	var data []byte
	if err == nil {
		data, err = userfile.ReadOnce(path)
	}
	if err != nil {
		return nil, Diagnostics{{Severity: SeverityError, Pos: Position{File: path}, Message: fmt.Sprintf("cannot read the blueprint: %v", err)}}
	}
	l := newLoader(options)
	model := l.load(ctx, &file{name: path, location: location}, data)
	return model, l.Sorted()
}

// loader holds one Load.
type loader struct {
	Diagnostics
	options Options
	model   *Model
	version dslVersion
	calls   map[uintptr]*element

	files []*file
	// sections holds the definitions of all files, merged.
	sections map[string]*section
	// extensions are node templates that only add relationships to a node of the same name.
	extensions []field
	// settings are the plugin properties that imports give, by imported file.
	settings map[*file]*element
	// absent are the plugin packages that are imported but not installed.
	absent []string
	// peeked are the schemas of packages that were searched for a name.
	peeked map[string]*file
	// incomplete is set when an import failed, so that any name may be missing.
	incomplete bool
	// values counts those of all the files and scripts that were read.
	values int

	types        map[typeKey]*typeDef
	inertPlugins map[string]bool
	usedPlugins  map[string]bool
	isScript     map[string]bool
}

func newLoader(options Options) *loader {
	return &loader{
		options: options,
		model: &Model{
			Inputs: map[string]*Input{}, Groups: map[string]*Group{}, Outputs: map[string]*Output{},
			Plugins: map[string]*Plugin{}, Workflows: map[string]*Workflow{}, Scripts: map[string]string{},
			Labels: map[string]any{}, byName: map[string]*Node{},
		},
		version:      latestDSL,
		calls:        map[uintptr]*element{},
		sections:     map[string]*section{},
		settings:     map[*file]*element{},
		peeked:       map[string]*file{},
		types:        map[typeKey]*typeDef{},
		inertPlugins: map[string]bool{},
		usedPlugins:  map[string]bool{},
		isScript:     map[string]bool{},
	}
}

func (l *loader) load(ctx context.Context, main *file, data []byte) *Model {
	if !l.open(main, data) {
		return nil
	}
	if main.root == nil {
		l.errorf(Position{main.name, 1, 1}, "the blueprint is empty; it needs tosca_definitions_version and node_templates")
		return nil
	}
	l.model.Dir = filepath.Dir(main.location)
	l.readVersion(main)
	l.importAll(ctx, main)
	l.mergeFiles()

	l.readPlugins()
	l.checkTypes()
	l.readInputs()
	l.readNodes()
	l.readGroups()
	l.readOutputs()
	l.readLabels()
	l.readWorkflows()
	l.checkPlugins()
	l.checkFunctions()
	l.orderNodes()
	if len(l.model.Nodes) == 0 && l.HasErrors() {
		return nil
	}
	return l.model
}

// open parses a blueprint file, and reports whether it is one.
func (l *loader) open(f *file, data []byte) bool {
	f.calls = l.calls
	if !f.parse(data, &l.Diagnostics) {
		return false
	}
	if f.root != nil && !f.root.isMap() {
		l.errorf(f.root.pos(), "the file holds %s; a blueprint is a map of sections such as node_templates", describe(f.root.plain()))
		return false
	}
	return f.root == nil || f.packaged || l.admit(int(f.root.size), f.root.pos())
}

// admit counts a file's values, and reports whether the blueprint is still within the limit.
func (l *loader) admit(values int, pos Position) bool {
	if l.values += values; l.values > maxValues {
		l.errorf(pos, "the blueprint with its imports and scripts goes past the limit of %d values; split it into several deployments", maxValues)
	}
	return l.values <= maxValues
}

// mapping returns the entries of what must be a map, if it is there.
func (l *loader) mapping(e *element, what string) []field {
	if !e.isNull() && !e.isMap() {
		l.errorf(e.pos(), "%s must be a map of \"key: value\" entries, not %s", what, describe(e.plain()))
	}
	return e.entries()
}

// only checks that e is a map with no other keys than those allowed.
func (l *loader) only(e *element, what string, allowed ...string) {
	for _, f := range l.mapping(e, what) {
		if slices.Contains(allowed, f.key) || e.file.exempt {
			continue
		}
		hint := spelling.Suggest(f.key, allowed)
		if hint == "" {
			hint = "; it takes " + strings.Join(allowed, ", ")
		}
		l.errorf(f.pos(), "%s: unknown key %q%s", what, f.key, hint)
	}
}

// list returns the items of what must be a list, if it is there.
func (l *loader) list(e *element, what string) []field {
	if e.isNull() {
		return nil
	}
	if e.kind != listElement {
		l.errorf(e.pos(), "%s must be a list, not %s; start each item with \"- \"", what, describe(e.plain()))
		return nil
	}
	return e.fields
}

// text returns the text under a key, or "".
func (l *loader) text(parent *element, key, what string) string {
	e := parent.get(key)
	if e != nil && e.kind != scalarElement {
		l.errorf(e.pos(), "%s: %s must be text, not %s", what, key, describe(e.plain()))
	}
	return e.String()
}

// flag returns the boolean under a key, or fallback.
func (l *loader) flag(parent *element, key, what string, fallback bool) bool {
	e := parent.get(key)
	if e.isNull() {
		return fallback
	}
	value, ok := e.value.(bool)
	if !ok {
		l.errorf(e.pos(), "%s: %s must be true or false, not %s", what, key, describe(e.plain()))
		return fallback
	}
	return value
}

// suggestKey is Suggest for tables that may be large. It falls silent once
// there are many findings, when searching would take quadratic time.
func suggestKey[V any](l *loader, word string, table map[string]V) string {
	const plenty = 200
	if len(l.Diagnostics) > plenty {
		return ""
	}
	return spelling.Suggest(word, slices.Collect(maps.Keys(table)))
}

// undefined reports a name that nothing defines, unless a failed import explains it.
func (l *loader) undefined(pos Position, format string, args ...any) {
	if !l.incomplete {
		l.errorf(pos, format, args...)
	}
}
