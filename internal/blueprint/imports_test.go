package blueprint

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) { return nil, errors.New("offline") }

func importing(version string, imports ...string) string {
	return fmt.Sprintf("tosca_definitions_version: cloudify_dsl_%s\nimports: ['%s']\n", version, strings.Join(imports, "', '"))
}

const oneVM = "node_templates: {vm: {type: cloudify.nodes.cloud.VM}}\n"

func TestKnownImportsNeedNoNetwork(t *testing.T) {
	for _, imports := range [][]string{
		{"http://www.getcloudify.org/spec/cloudify/3.4/types.yaml", "http://getcloudify.org/spec/cloud-plugin/1.2.0/plugin.yaml"},
		{"https://cloudify.co/spec/cloudify/6.1.0/types.yaml", "cloudify/types/types.yaml", "plugin:cloudify-cloud-plugin?version= >=1.6.0, <2"},
		{"https://getcloudify.org.s3.amazonaws.com/spec/cloudify/4.5.dev1/types.yaml", "plugin:cloudify-cloud-plugin?version=~=1.8&distribution=centos"},
		{"plugin:cloudify-cloud-plugin?version===1.*", "https://www.cloudify.co/spec/cloud-plugin/1.0/plugin.yaml"},
		{
			"https://raw.githubusercontent.com/cloudify-cosmo/cloudify-manager/4.2/resources/rest-service/cloudify/types/types.yaml",
			"https://raw.githubusercontent.com/cloudify-incubator/cloudify-cloud-plugin/1.2.5/plugin.yaml",
			"https://raw.githubusercontent.com/cloudify-cosmo/cloudify-diamond-plugin/1.3.5/plugin.yaml",
		},
		{"https://github.com/cloudify-cosmo/cloudify-cloud-plugin/releases/download/1.8.0/plugin_1_4.yaml"},
	} {
		m := mustLoad(t, importing("1_0", imports...)+oneVM)
		expectEqual(t, m.Node("vm").Types, []string{"cloudify.nodes.cloud.VM", computeType, rootType})
		expectEqual(t, m.Plugins["cloud"].Builtin, true)
	}
}

func TestUnmetImportsThatNothingUsesOnlyWarn(t *testing.T) {
	m, diags := loadFiles(t, importing("1_3", "plugin:cloudify-cloud-plugin?version=1.2", "plugin:cloudify-aws-plugin",
		"http://www.getcloudify.org/spec/diamond-plugin/1.3.5/plugin.yaml")+`
node_types:
  unused: {derived_from: cloudify.nodes.aws.Instance}
node_templates:
  vm:
    type: cloudify.nodes.cloud.VM
    interfaces:
      cloudify.interfaces.monitoring_agent:
        install: diamond.diamond_agent.tasks.install
`)
	expectFindings(t, diags,
		`warning: no installed cloudify-cloud-plugin matches "version=1.2"; using version 1.9.0`,
		"warning: plugin cloudify-aws-plugin is not installed",
		"warning: diamond.diamond_agent.tasks.install is skipped")
	expectEqual(t, sortedKeys(m.Node("vm").Operations), []string{lifecycle + "create", lifecycle + "delete"})
}

func TestTheHighestMatchingPackageIsImported(t *testing.T) {
	var options Options
	for _, v := range []string{"1.2.0", "2.0.0", "1.10.0"} {
		options.Packages = append(options.Packages, Package{Name: "mine", Version: v,
			Schema: []byte("plugins: {mine: {executor: central_deployment_agent, package_name: mine, package_version: " + v + "}}")})
	}
	for spec, want := range map[string]string{"": "2.0.0", "?version=<2": "1.10.0", "?version=1.2": "1.2.0", "?version= !=2.0.0,<1.10": "1.2.0"} {
		writeFiles(t, importing("1_3", "plugin:mine"+spec)+"node_templates: {n: {type: cloudify.nodes.Root}}")
		m, diags := Load(t.Context(), "main.yaml", options)
		expectFindings(t, diags)
		expectEqual(t, []any{m.Plugins["mine"].PackageVersion, m.Plugins["mine"].Builtin}, []any{want, false})
	}
}

func TestVendoredFilesKeepTheirTypesAndUseOurPlugin(t *testing.T) {
	for _, declaration := range []string{
		"package_name: cloudify-cloud-plugin, package_version: '0.1'",
		"source: 'https://example.com/cloudify-cloud-plugin/archive/1.0.zip'",
		"install: false",
	} {
		m := mustLoad(t, importing("1_0", "types.yaml", "plugin.yaml")+`node_templates: {vm: {type: cloudify.cloud.Old}}
-- plugin.yaml --
tosca_definitions_version: cloudify_dsl_1_5
plugins: {cloud: {executor: central_deployment_agent, `+declaration+`}}
dsl_definitions: {}
node_types:
  cloudify.cloud.Unused: {derived_from: cloudify.nodes.Absent}
  cloudify.cloud.Old:
    derived_from: cloudify.nodes.Root
    properties: {count: {type: integer, default: ''}}
    interfaces: {cloudify.interfaces.cloudify_agent: {stop: agent.tasks.stop}, cloudify.interfaces.lifecycle: {create: cloud.old.create}}
-- types.yaml --
plugins:
  agent: {executor: central_deployment_agent, install: false}
  script: {executor: host_agent, install: false}
node_types: {cloudify.nodes.Root: {}}
workflows: {install: default_workflows.cloudify.plugins.workflows.install}
`)
		expectEqual(t, sortedKeys(m.Plugins), []string{"cloud", "cloudify_composition", "script"})
		for name, want := range map[string]string{"cloud": "cloudify-cloud-plugin", "script": scriptPackage} {
			expectEqual(t, []any{m.Plugins[name].Builtin, m.Plugins[name].PackageName}, []any{true, want})
		}
		expectEqual(t, sortedKeys(m.Node("vm").Operations), []string{lifecycle + "create"})
		expectEqual(t, len(m.Workflows), 0)
	}
}

func TestAVendoredWorkflowRunsAsTheBuiltInOne(t *testing.T) {
	options := shippedOptions(t)
	writeFiles(t, importing("1_3", "copy.yaml")+`node_templates: {n: {type: cloudify.nodes.ansible.Executor}}
-- copy.yaml --
plugins: {ansible: {executor: central_deployment_agent, package_name: cloudify-ansible-plugin}}
node_types: {cloudify.nodes.ansible.Executor: {derived_from: cloudify.nodes.Root}}
workflows: {reload_ansible_playbook: {mapping: ansible.some.python}}
`)
	m, diags := Load(t.Context(), "main.yaml", options)
	expectFindings(t, diags)
	w := m.Workflows["reload_ansible_playbook"]
	expectEqual(t, []string{w.Operation, w.NodeTypes[0]}, []string{"ansible.reload", "cloudify.nodes.ansible.Executor"})
}

func TestNamespaces(t *testing.T) {
	m := mustLoad(t, importing("1_3", "a--lib/part.yaml", "b--lib/part.yaml")+`
node_templates:
  a--app:
    relationships: [{type: cloudify.relationships.depends_on, target: b--app}]
-- lib/part.yaml --
imports: [cloudify/types/types.yaml, "plugin:cloudify-cloud-plugin", types.yaml, "in--leaf.yaml"]
inputs: {port: {default: 80}}
node_templates:
  vm: {type: cloudify.nodes.cloud.VM}
  app:
    type: App
    properties: {port: {get_input: port}}
    interfaces: {cloudify.interfaces.lifecycle: {create: cloud.app.create}}
    relationships: [{type: cloudify.relationships.contained_in, target: vm}]
groups: {all: {members: [vm, in--leaf]}}
outputs: {port: {value: {get_property: [app, port]}}}
-- lib/types.yaml --
node_types: {App: {derived_from: cloudify.nodes.Root, properties: {port: {}}}}
-- lib/leaf.yaml --
node_templates: {leaf: {type: cloudify.nodes.Root}}
`)
	app := m.Node("a--app")
	expectEqual(t, []string{app.Types[0], app.Host, app.Relationships[1].Target, app.Operations[lifecycle+"create"].Plugin},
		[]string{"a--App", "a--vm", "b--app", "cloud"})
	expectEqual(t, m.Groups["b--all"].Members, []string{"b--vm", "b--in--leaf"})
	e := &Evaluator{Model: m, Inputs: map[string]any{"b--port": int64(81)}}
	got, err := e.Eval([]any{m.Outputs["a--port"].Value, m.Outputs["b--port"].Value}, Scope{})
	expectEqual(t, []any{got, err}, []any{[]any{int64(80), int64(81)}, nil})
}

func TestImportPropertiesReachThePlugin(t *testing.T) {
	m := mustLoad(t, `tosca_definitions_version: cloudify_dsl_1_5
imports:
  - plugin:cloudify-cloud-plugin:
      zone: {get_secret: zone}
`+oneVM)
	expectEqual(t, m.Plugins["cloud"].Properties, yamlValue(t, "zone: {get_secret: zone}"))
}

func TestFetchedImports(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, found := map[string]string{
			"/lib/a.yaml":     "imports: [b.yaml, cloudify/types/types.yaml]",
			"/lib/b.yaml":     "imports: [a.yaml]\nnode_templates: {n: {type: cloudify.nodes.Root}}",
			"/lib/local.yaml": "imports: ['file:///main.yaml']",
			"/lib/huge.yaml":  strings.Repeat("#", userfile.MaxSize+1),
		}[r.URL.Path]
		if !found {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, text)
	}))
	defer server.Close()
	for name, want := range map[string][]string{
		"a.yaml": nil, "absent.yaml": {"the server answered 404"}, "huge.yaml": {"larger than the limit"}, "local.yaml": {"can import only https and http"},
	} {
		writeFiles(t, importing("1_3", server.URL+"/lib/"+name))
		m, diags := Load(t.Context(), "main.yaml", Options{Client: server.Client()})
		expectFindings(t, diags, want...)
		if want == nil {
			expectEqual(t, m.Node("n").Pos, Position{server.URL + "/lib/b.yaml", 2, 18})
		}
	}
}

func TestImportErrors(t *testing.T) {
	deep := importing("1_3", "1.yaml")
	for i := 1; i < 60; i++ {
		deep += fmt.Sprintf("\n-- %d.yaml --\nimports: [%d.yaml]", i, i+1)
	}
	for name, c := range map[string]struct {
		files string
		want  []string
	}{
		"missing, with no cascade": {importing("1_3", "gone.yaml") + "node_templates: {n: {type: Gone}}", []string{`main.yaml:2:11: error: cannot import "gone.yaml": there is no such file`}},
		"unreachable":              {importing("1_3", "https://example.com/a.yaml"), []string{"offline; check the URL, or keep a copy"}},
		"a fork":                   {importing("1_3", "https://raw.githubusercontent.com/fork/cloudify-cloud-plugin/1.0/plugin.yaml"), []string{"offline"}},
		"not built in":             {importing("1_3", "https://raw.githubusercontent.com/cloudify-cosmo/cloudify-other-plugin/1.0/plugin.yaml"), []string{"offline"}},
		"listed twice":             {importing("1_3", "a.yaml", "a.yaml") + "-- a.yaml --\n", []string{`import "a.yaml" is listed twice`}},
		"newer":                    {importing("1_2", "a.yaml") + "-- a.yaml --\ntosca_definitions_version: cloudify_dsl_1_3", []string{"a.yaml:1:28: error: this file is cloudify_dsl_1_3, newer"}},
		"defined twice":            {importing("1_3", "a.yaml") + "inputs: {x: }\n-- a.yaml --\ninputs: {x: }", []string{`a.yaml:1:10: error: inputs: "x" is already defined at main.yaml:3:10`}},
		"inputs before 1_3":        {importing("1_2", "a.yaml") + "inputs: {x: }\n-- a.yaml --\ninputs: {y: }", []string{"having inputs in more than one file needs cloudify_dsl_1_3"}},
		"catalogue":                {importing("1_3", "ns--blueprint:other"), []string{"no other blueprint can be reached"}},
		"namespaced base":          {importing("1_3", "ns--cloudify/types/types.yaml"), []string{"the base types cannot have a namespace"}},
		"parameter":                {importing("1_3", "plugin:cloudify-cloud-plugin?release=1"), []string{`unknown parameter "release"`}},
		"specifier":                {importing("1_3", "plugin:cloudify-cloud-plugin?version=new"), []string{`"new" is not a version specifier`}},
		"not imported":             {importing("1_3", baseTypesName) + oneVM, []string{"add plugin:cloudify-cloud-plugin to the imports"}},
		"space":                    {"tosca_definitions_version: cloudify_dsl_1_3\nimports:\n- plugin: x", []string{`remove the space after "plugin:"`}},
		"too deep":                 {deep, []string{"imports go past the limit of 50 levels"}},
		"itself in a namespace":    {importing("1_3", "ns--main.yaml"), []string{"imports go past the limit"}},
		"no version":               {"node_templates: {}", []string{"the blueprint has no version"}},
		"unknown version":          {"tosca_definitions_version: tosca_simple_yaml_1_0", []string{"is not supported; use cloudify_dsl_1_0 to cloudify_dsl_1_5"}},
		"gates": {"tosca_definitions_version: cloudify_dsl_1_0\ndata_types: {}\noutputs: {x: {value: {concat: []}}}",
			[]string{"2:1: error: the data_types section needs cloudify_dsl_1_2", "3:22: error: concat needs cloudify_dsl_1_1"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, diags := loadFiles(t, c.files)
			expectFindings(t, diags, c.want...)
		})
	}
}

func TestAPluginIsSuggestedOnlyForASlip(t *testing.T) {
	options := shippedOptions(t)
	const hint = ` (did you mean "cloudify-gcp-plugin"?)`
	for name, want := range map[string]string{
		"cloudify-aws-plugin": "", "cloudify-azure-plugin": "", "s3": "",
		"cloudify-gpc-plugin": hint, "cloudfy-gcp-plugin": hint, "cloudify_gcp_plugin": hint, "gcp": hint,
	} {
		writeFiles(t, importing("1_3", "plugin:"+name)+"node_templates: {n: {type: cloudify.nodes.Root}}")
		_, diags := Load(t.Context(), "main.yaml", options)
		expectFindings(t, diags, "plugin "+name+" is not installed"+want+", so")
	}
}

func TestAnImportedBlueprintBringsItsScripts(t *testing.T) {
	writeFiles(t, `tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml, "ns--blueprint:lib"]
-- up.sh --
the importer's
-- lib/blueprint.yaml --
imports: [parts/app.yaml]
-- lib/parts/app.yaml --
node_templates:
  app:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: up.sh
        delete: {implementation: script.script_runner.tasks.run, inputs: {script_path: down.sh}}
-- lib/up.sh --
its own
-- lib/down.sh --
its own`)
	options := testOptions
	options.Blueprint = func(id string) (string, error) { return filepath.Join(id, "blueprint.yaml"), nil }
	model, found := Load(t.Context(), "main.yaml", options)
	if found.HasErrors() {
		t.Fatal(found)
	}
	for name, operation := range model.Node("ns--app").Operations {
		if script, _ := operation.Inputs["script_path"].(string); model.Scripts[script] != "its own" {
			t.Errorf("%s runs %s", name, script)
		}
	}
}
