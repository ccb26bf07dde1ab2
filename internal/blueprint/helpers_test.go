package blueprint

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// cloudSchema stands for a built-in plugin.
const cloudSchema = `
plugins:
  cloud:
    executor: central_deployment_agent
    package_name: cloudify-cloud-plugin
    properties:
      zone: {type: string}
node_types:
  cloudify.nodes.cloud.VM:
    derived_from: cloudify.nodes.Compute
    description: A virtual machine.
    properties:
      size: {type: integer, default: 1, description: Cores.}
      tags: {type: list, default: []}
      settings: {default: {a: 1, b: 2}}
      note: {required: false}
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: cloud.vm.create
          max_retries: 2
          inputs:
            size: {default: {get_property: [SELF, size]}}
            note: {default: {get_property: [SELF, note]}}
        delete: cloud.vm.delete
relationships:
  cloudify.relationships.cloud.attached:
    derived_from: cloudify.relationships.connected_to
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: cloud.vm.attach
          inputs:
            peer: {default: {get_attribute: [TARGET, id]}}
`

var testOptions = Options{Client: &http.Client{Transport: offline{}}, Packages: []Package{
	{Name: "cloudify-cloud-plugin", Version: "1.9.0", Schema: []byte(cloudSchema), Builtin: true},
	{Name: scriptPackage, Builtin: true},
}}

// header starts a blueprint in four lines, and defines the type "any".
const header = `tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml, "plugin:cloudify-cloud-plugin"]
node_types:
  any: {derived_from: cloudify.nodes.Root, properties: {a: {required: false}, b: {required: false}}}
`

// writeFiles writes main.yaml, then each file that a line "-- NAME --" starts,
// into a new working directory.
func writeFiles(t testing.TB, archive string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for part := range strings.SplitSeq("main.yaml --\n"+archive, "\n-- ") {
		name, text, _ := strings.Cut(part, " --\n")
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func loadFiles(t testing.TB, archive string) (*Model, Diagnostics) {
	t.Helper()
	writeFiles(t, archive)
	return Load(t.Context(), "main.yaml", testOptions)
}

// mustLoad loads a blueprint that has no finding at all.
func mustLoad(t testing.TB, archive string) *Model {
	t.Helper()
	m, diags := loadFiles(t, archive)
	expectFindings(t, diags)
	if m == nil {
		t.FailNow()
	}
	return m
}

// expectFindings wants exactly one finding for each text, in order.
func expectFindings(t testing.TB, diags Diagnostics, texts ...string) {
	t.Helper()
	ok := len(diags) == len(texts)
	for i := 0; ok && i < len(texts); i++ {
		ok = strings.Contains(diags[i].String(), texts[i])
	}
	if !ok {
		t.Errorf("got the findings:\n%v\nwant:\n%s", diags.Error(), strings.Join(texts, "\n"))
	}
}

func expectEqual(t testing.TB, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func yamlValue(t testing.TB, text string) any {
	t.Helper()
	var diags Diagnostics
	f := new(file)
	if !f.parse([]byte(text), &diags) {
		t.Fatal(diags)
	}
	return f.root.plain()
}

func throughJSON(t interface{ Fatal(...any) }, tree map[string]any) (decoded map[string]any) {
	text, err := json.Marshal(tree)
	if err == nil {
		err = json.Unmarshal(text, &decoded)
	}
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

// shippedOptions holds the schemas that the program is built with.
func shippedOptions(t testing.TB) Options {
	t.Helper()
	var options Options
	for name, path := range map[string]string{
		"gcp": "../../plugin.yaml", "script": "../companions/script/plugin.yaml", "ansible": "../companions/ansible/plugin.yaml",
		"fabric": "../companions/fabric/plugin.yaml", "utilities": "../companions/keys/plugin.yaml",
	} {
		options.Packages = append(options.Packages, Package{Name: "cloudify-" + name + "-plugin", Version: "9", Schema: mustRead(t, path), Builtin: true})
	}
	return options
}

func mustRead(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

type fakeInstance struct {
	node, id   string
	index      int
	attributes map[string]any
}

func (i fakeInstance) ID() string                { return i.id }
func (i fakeInstance) Index() int                { return i.index }
func (i fakeInstance) Node() string              { return i.node }
func (i fakeInstance) Attribute(name string) any { return i.attributes[name] }

// evalAll evaluates every value of a model, and returns the first error.
func evalAll(e *Evaluator) (first error) {
	eval := func(value any, scope Scope) {
		scope.One = func(node string) (Instance, error) { return fakeInstance{node: node}, nil }
		if _, err := e.Eval(value, scope); first == nil {
			first = err
		}
	}
	evalOperations := func(operations map[string]*Operation, scope Scope) {
		for _, op := range operations {
			eval(op.Inputs, scope)
		}
	}
	for _, n := range e.Model.Nodes {
		self := fakeInstance{node: n.Name}
		eval(n.Properties, Scope{Self: self})
		evalOperations(n.Operations, Scope{Self: self})
		for _, r := range n.Relationships {
			scope := Scope{Source: self, Target: fakeInstance{node: r.Target}}
			evalOperations(r.SourceOperations, scope)
			evalOperations(r.TargetOperations, scope)
		}
	}
	for _, output := range e.Model.Outputs {
		eval(output.Value, Scope{})
	}
	return first
}
