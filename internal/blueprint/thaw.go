package blueprint

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
)

// Thaw rebuilds the model that [Model.Freeze] wrote, with dir as its Dir. It
// checks the tree's form, and not the blueprint's rules again.
func Thaw(frozen map[string]any, dir string) (*Model, error) {
	t := new(thawer)
	root := record{t, frozen}
	if version, _ := asInteger(unescape(frozen["version"])); version != frozenVersion {
		return nil, fmt.Errorf("the stored blueprint has format %d, and this release reads format %d; use the release that wrote it", version, frozenVersion)
	}
	m := &Model{
		Dir: dir, Thawed: true, Labels: root.values("labels"), byName: map[string]*Node{},
		Inputs: thawAll(root, "inputs", thawInput), Groups: thawAll(root, "groups", thawGroup),
		Outputs: thawAll(root, "outputs", thawOutput), Plugins: thawAll(root, "plugins", thawPlugin),
		Workflows: thawAll(root, "workflows", thawWorkflow),
		Scripts:   thawAll(root, "scripts", func(r record) string { return r.text("text") }),
	}
	t.readTables(root)
	for _, r := range root.records("nodes") {
		n := t.node(r)
		m.Nodes, m.byName[n.Name] = append(m.Nodes, n), n
	}
	for _, n := range m.Nodes {
		if slices.Contains(m.dependencies(n), nil) {
			t.fail("nodes")
		}
	}
	if t.damaged != "" {
		return nil, fmt.Errorf("the stored blueprint is damaged at %q", t.damaged)
	}
	return m, nil
}

// ThawInputs is the reverse of [FreezeInputs]. The result may share the argument.
func ThawInputs(frozen map[string]any) map[string]any {
	inputs, _ := unescape(frozen).(map[string]any)
	return inputs
}

// thawer keeps its first failure, so that records can be read in one expression.
type thawer struct {
	damaged  string
	kinds    []Node
	lineages [][]string
	sets     []map[string]*Operation
}

func (t *thawer) fail(key string) { t.damaged = cmp.Or(t.damaged, key) }

func (t *thawer) readTables(root record) {
	for _, r := range root.records("kinds") {
		t.kinds = append(t.kinds, Node{Types: r.texts("types"), kind: kind{r.texts("names"), r.values("defaults")}})
	}
	for _, item := range read[[]any](root, "lineages") {
		t.lineages = append(t.lineages, record{t, map[string]any{"lineages": item}}.texts("lineages"))
	}
	var operations []*Operation
	for _, r := range root.records("operations") {
		operations = append(operations, thawOperation(r))
	}
	for _, r := range root.records("interfaces") {
		set := make(map[string]*Operation, len(r.fields))
		for name := range r.fields {
			set[name] = entry(r, name, operations)
		}
		t.sets = append(t.sets, set)
	}
}

func (t *thawer) node(r record) *Node {
	n := new(entry(r, "kind", t.kinds))
	n.Name, n.Operations = r.text("name"), entry(r, "operations", t.sets)
	n.Container, n.Host, n.ScalingGroup = r.text("container"), r.text("host"), r.text("scaling_group")
	n.Needs, n.Follows, n.Groups, n.Scale = r.texts("needs"), r.texts("follows"), r.texts("groups"), r.scale(n.Name)
	own := r.values("properties")
	n.Properties = make(map[string]any, max(len(own), len(n.kind.defaults)))
	maps.Copy(n.Properties, n.kind.defaults)
	maps.Copy(n.Properties, own)
	if len(n.Types) == 0 {
		t.fail("kinds")
	}
	for _, r := range r.records("relationships") {
		n.Relationships = append(n.Relationships, &Relationship{
			Types: entry(r, "types", t.lineages), Target: r.text("target"), Properties: r.values("properties"),
			AllToOne: read[bool](r, "all_to_one"), WaitsFor: r.text("waits_for"),
			SourceOperations: entry(r, "source_operations", t.sets), TargetOperations: entry(r, "target_operations", t.sets),
		})
	}
	return n
}

func thawOperation(r record) *Operation {
	op := &Operation{
		Plugin: r.text("plugin"), Task: r.text("task"), Inputs: r.values("inputs"), OnHost: read[bool](r, "on_host"),
		Timeout: time.Duration(r.integer("timeout_ns")), TimeoutRecoverable: read[bool](r, "timeout_recoverable"),
	}
	if r.fields["max_retries"] != nil {
		op.MaxRetries = new(int(r.integer("max_retries")))
	}
	if r.fields["retry_interval_ns"] != nil {
		op.RetryInterval = new(time.Duration(r.integer("retry_interval_ns")))
	}
	return op
}

func thawInput(r record) *Input {
	return &Input{
		Type: r.text("type"), Hidden: read[bool](r, "hidden"),
		Required: read[bool](r, "required"), Default: unescape(r.fields["default"]),
	}
}

func thawOutput(r record) *Output {
	return &Output{Value: unescape(r.fields["value"]), Section: r.text("section")}
}

func thawGroup(r record) *Group {
	g := &Group{Name: r.text("name"), Members: r.texts("members"), Parent: r.text("parent"), Container: r.text("container")}
	if read[bool](r, "scales") {
		g.Scale = new(r.scale(""))
	}
	return g
}

func thawPlugin(r record) *Plugin {
	p := &Plugin{
		Name: r.text("name"), Builtin: read[bool](r, "builtin"), OnHost: read[bool](r, "on_host"),
		Install: read[bool](r, "install"), Properties: r.values("properties"),
	}
	for key, text := range p.texts() {
		*text = r.text(key)
	}
	return p
}

func thawWorkflow(r record) *Workflow {
	return &Workflow{Operation: r.text("operation"), NodeTypes: r.texts("node_types"), Parameters: r.values("parameters"), types: r.values("types")}
}

func thawAll[V any](root record, key string, thaw func(record) V) map[string]V {
	items := map[string]V{}
	for _, r := range root.records(key) {
		items[r.text("name")] = thaw(r)
	}
	return items
}

// record is a frozen map, in which an absent field is an empty one.
type record struct {
	*thawer
	fields map[string]any
}

func as[T any](r record, key string, value any) T {
	typed, ok := value.(T)
	if !ok && value != nil {
		r.fail(key)
	}
	return typed
}

func read[T any](r record, key string) T { return as[T](r, key, r.fields[key]) }

// entry returns the item of a table that a field numbers.
func entry[T any](r record, key string, items []T) (item T) {
	if i := r.integer(key); i >= 0 && i < int64(len(items)) {
		return items[i]
	}
	r.fail(key)
	return item
}

func (r record) text(key string) string   { return read[string](r, key) }
func (r record) integer(key string) int64 { return as[int64](r, key, unescape(r.fields[key])) }

func (r record) values(key string) map[string]any {
	if values := as[map[string]any](r, key, unescape(r.fields[key])); values != nil {
		return values
	}
	return map[string]any{}
}

func (r record) texts(key string) (texts []string) {
	for _, item := range read[[]any](r, key) {
		texts = append(texts, as[string](r, key, item))
	}
	return texts
}

func (r record) records(key string) (records []record) {
	for _, item := range read[[]any](r, key) {
		records = append(records, record{r.thawer, as[map[string]any](r, key, item)})
	}
	return records
}

func (r record) scale(node string) Scale {
	scale := singleScale(Position{}, node)
	if bounds := read[[]any](r, "scale"); len(bounds) == 3 {
		scale.Default, scale.Min, scale.Max = unescape(bounds[0]), unescape(bounds[1]), unescape(bounds[2])
	} else if bounds != nil {
		r.fail("scale")
	}
	return scale
}

// unescape is the reverse of escape, for a tree that may have been through JSON.
func unescape(value any) any {
	return jsontree.Rewrite(value, func(value any, _ []string) (any, bool) {
		switch value := value.(type) {
		case float64:
			if value == math.Trunc(value) {
				return int64(value), true
			}
		case map[string]any:
			if len(value) != 1 {
				break
			}
			if text, ok := value[numberMark].(string); ok {
				return resolveJSONNumber(text), true
			}
			if number, ok := asNumber(value[numberMark]); ok {
				return number, true
			}
			if pair, _ := value[mapMark].([]any); len(pair) == 2 {
				return map[string]any{pythonText(pair[0]): unescape(pair[1])}, true
			}
		}
		return nil, false
	})
}
