package blueprint

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func TestCatalog(t *testing.T) {
	catalog, err := Catalog(testOptions)
	if err != nil {
		t.Fatal(err)
	}
	find := func(name string) TypeInfo {
		return catalog[slices.IndexFunc(catalog, func(info TypeInfo) bool { return info.Name == name })]
	}
	vm := find("cloudify.nodes.cloud.VM")
	expectEqual(t, []string{vm.Parent, vm.Package, vm.Description}, []string{computeType, "cloudify-cloud-plugin", "A virtual machine."})
	properties := map[string]PropertyInfo{}
	for _, p := range vm.Properties {
		properties[p.Name] = p
	}
	expectEqual(t, properties["size"], PropertyInfo{Name: "size", Type: "integer", Description: "Cores.", HasDefault: true, Default: int64(1), From: vm.Name})
	agent := properties["agent_config"]
	expectEqual(t, []any{agent.Inherited, agent.From, agent.Required, len(agent.Fields) > 0}, []any{true, computeType, false, true})
	expectEqual(t, vm.Operations[1], OperationInfo{Name: lifecycle + "delete", Implementation: "cloud.vm.delete", From: vm.Name})
	expectEqual(t, find("cloudify.relationships.cloud.attached").Operations[0].Side, "source")
	expectEqual(t, find(dependsOnOperation).Properties[1].Required, true)
}

func compileSchema(t *testing.T, options Options) *jsonschema.Schema {
	t.Helper()
	text, err := JSONSchema(options)
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:blueprint", document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("urn:blueprint")
}

func TestSchemaAcceptsRealBlueprints(t *testing.T) {
	compiled := compileSchema(t, shippedOptions(t))
	accept := func(t *testing.T, path string) {
		if err := compiled.Validate(yamlValue(t, string(mustRead(t, path)))); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	examples, err := filepath.Glob("../../examples/*/blueprint.yaml")
	if err != nil || len(examples) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	for _, path := range append(examples, "types.yaml", "../../plugin.yaml") {
		accept(t, path)
	}
	t.Run("corpus", func(t *testing.T) {
		eachCorpusCase(t, func(t *testing.T, _, entry string) { accept(t, entry) })
	})
}

func TestSchemaKnowsEachTypesProperties(t *testing.T) {
	compiled := compileSchema(t, testOptions)
	const vm = "type: cloudify.nodes.cloud.VM, "
	for body, valid := range map[string]bool{
		vm + "properties: {size: {get_input: n}, agent_config: {get_input: a}, use_external_resource: 'no'}": true,
		vm + "properties: {'<<': {size: 1}}, '<<': {}":                                                       true,
		"type: Mine, properties: {anything: 1}":                                                              true,
		vm + "properties: {sise: 1}":                                                                         false,
		vm + "properties: {size: big}":                                                                       false,
		vm + "properties: {size: {get_inptu: n}}":                                                            false,
		vm + "properties: {agent_config: {usr: me}}":                                                         false,
		vm + "propertys: {}":                                                                                 false,
		vm + "relationships: [{type: " + dependsOn + ", target: x, properties: {connection: all_to_one}}]": false,
	} {
		if err := compiled.Validate(yamlValue(t, "node_templates: {n: {"+body+"}}")); (err == nil) != valid {
			t.Errorf("%s: want valid to be %v, got %v", body, valid, err)
		}
	}
	for _, text := range []string{scalingBlueprint, functionsBlueprint} {
		expectEqual(t, compiled.Validate(yamlValue(t, text)), nil)
	}
}

func TestTheManualsBlueprintLoads(t *testing.T) {
	options := shippedOptions(t)
	_, rest, _ := bytes.Cut(mustRead(t, "../../docs/language.md"), []byte("```yaml\n"))
	blueprint, _, _ := bytes.Cut(rest, []byte("```"))
	writeFiles(t, string(blueprint))
	m, diags := Load(t.Context(), "main.yaml", options)
	expectFindings(t, diags)
	expectEqual(t, evalAll(&Evaluator{Model: m}), nil)
}
