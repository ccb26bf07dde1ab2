package blueprint

import (
	"testing"
	"time"
)

func TestPropertiesAndDataTypes(t *testing.T) {
	m := mustLoad(t, header+`
  Base:
    derived_from: cloudify.nodes.cloud.VM
    properties:
      server: {type: Server, default: {port: 2, tls: {ciphers: some}}}
      spare: {type: Credentials, required: false}
  Child:
    derived_from: Base
    properties:
      size: {default: 4}
      server: {type: Server, default: {host: child}}
      id: {}
data_types:
  TLS: {properties: {ciphers: {default: all}, verify: {type: boolean, default: true}}}
  Endpoint: {properties: {host: {default: field}, port: {type: integer, default: 1}}}
  Server: {derived_from: Endpoint, properties: {tls: {type: TLS}, user: {default: root}}}
  Credentials: {properties: {token: {}, next: {type: Credentials, required: false}}}
node_templates:
  n:
    type: Child
    properties: {id: null, settings: {c: 3}, tags: web, server: {tls: {verify: no}}, agent_config: {user: me}}
  external: {type: Child, properties: {use_external_resource: true}}
  vm: {type: cloudify.nodes.cloud.VM, properties: {size: '2'}}
`)
	expectEqual(t, m.Node("n").Properties, yamlValue(t, `
{id: null, size: 4, settings: {c: 3}, tags: web, use_external_resource: false, ip: '', os_family: linux, install_agent: '', cloudify_agent: {},
 agent_config: {install_method: remote, port: 22, network: default, user: me},
 server: {host: child, port: 2, user: root, tls: {ciphers: some, verify: false}}}`))
	expectEqual(t, m.Node("vm").Properties["size"], int64(2))
}

func TestOperationsMerge(t *testing.T) {
	m := mustLoad(t, header+`
  Replaced:
    derived_from: cloudify.nodes.cloud.VM
    interfaces: {cloudify.interfaces.lifecycle: {create: cloud.other}}
node_templates:
  plain: {type: cloudify.nodes.cloud.VM}
  twin: {type: cloudify.nodes.cloud.VM}
  replaced: {type: Replaced}
  overlaid:
    type: cloudify.nodes.cloud.VM
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {inputs: {note: mine, extra: 1}, retry_interval: 0.5, timeout: 60, timeout_recoverable: true}
        delete: {}
  remapped:
    type: cloudify.nodes.cloud.VM
    interfaces: {cloudify.interfaces.lifecycle: {create: {implementation: cloud.other}, delete: ~}}
    relationships:
      - type: cloudify.relationships.cloud.attached
        target: plain
        source_interfaces: {cloudify.interfaces.relationship_lifecycle: {establish: {inputs: {extra: 1}}}}
        target_interfaces: {cloudify.interfaces.relationship_lifecycle: {unlink: cloud.leave}}
`)
	const create = lifecycle + "create"
	if m.Node("plain").Operations[create] != m.Node("twin").Operations[create] {
		t.Error("nodes of one type do not share their operations")
	}
	expectEqual(t, m.Node("overlaid").Operations, map[string]*Operation{create: {
		Pos: Position{"main.yaml", 17, 9}, Plugin: "cloud", Task: "vm.create",
		Inputs:     yamlValue(t, "{size: {get_property: [SELF, size]}, note: mine, extra: 1}").(map[string]any),
		MaxRetries: new(2), RetryInterval: new(time.Second / 2), Timeout: time.Minute, TimeoutRecoverable: true,
	}})
	for _, name := range []string{"replaced", "remapped"} {
		op := m.Node(name).Operations[create]
		expectEqual(t, op, &Operation{Pos: op.Pos, Plugin: "cloud", Task: "other", Inputs: map[string]any{}})
	}
	r := m.Node("remapped").Relationships[0]
	expectEqual(t, sortedKeys(r.SourceOperations["cloudify.interfaces.relationship_lifecycle.establish"].Inputs), []string{"extra", "peer"})
	expectEqual(t, r.TargetOperations["cloudify.interfaces.relationship_lifecycle.unlink"].Task, "leave")
}

func TestScripts(t *testing.T) {
	m := mustLoad(t, header+`
  App:
    derived_from: cloudify.nodes.Root
    interfaces:
      my:
        file: ./scripts/a.sh
        url: https://example.com/b.sh
        inline: |
          echo hello
        named: {implementation: script.script_runner.tasks.run, inputs: {script_path: {default: scripts/c.py}}}
        bare: {implementation: script_runner.tasks.run, inputs: {script_path: {default: scripts/c.py}}}
        central: {implementation: scripts/a.sh, executor: central_deployment_agent}
node_templates:
  loose: {type: App}
  inner: {type: App, relationships: [{type: cloudify.relationships.contained_in, target: hosted}]}
  hosted: {type: App, relationships: [{type: cloudify.relationships.contained_in, target: vm}]}
  vm: {type: cloudify.nodes.Compute}
-- scripts/a.sh --
echo a
-- scripts/c.py --
print()`)
	expectEqual(t, m.Scripts, map[string]string{"scripts/a.sh": "echo a", "scripts/c.py": "print()"})
	expectEqual(t, []string{m.Node("inner").Container, m.Node("inner").Host, m.Node("vm").Host, m.Node("loose").Host}, []string{"hosted", "vm", "vm", ""})
	for name, inputs := range map[string]string{
		"file": "script_path: scripts/a.sh", "url": "script_path: https://example.com/b.sh", "inline": `script_source: "echo hello\n"`,
		"named": "script_path: scripts/c.py", "bare": "script_path: scripts/c.py", "central": "script_path: scripts/a.sh",
	} {
		op := m.Node("inner").Operations["my."+name]
		expectEqual(t, []any{op.Plugin, op.Task, op.Inputs, op.OnHost}, []any{"script", scriptTask, yamlValue(t, inputs), name != "central"})
		expectEqual(t, m.Node("loose").Operations["my."+name].OnHost, false)
	}
}

func TestANodeFollowsThoseThatItNames(t *testing.T) {
	m := mustLoad(t, header+`  Parent: {derived_from: any, properties: {name: {default: ''}}}
  Base: {derived_from: any, install_after: {a: [Parent]}}
  Child: {derived_from: Base}
inputs: {word: {default: x}, other: {default: y}}
node_templates:
  by_name: {type: Child, properties: {a: Main_DB}}
  by_path: {type: Child, properties: {a: [{in: 'user:main-db@example.com'}, projects/p/things/unnamed]}}
  by_input: {type: Child, properties: {a: {concat: [things/, {get_input: word}]}}}
  by_property: {type: Child, properties: {a: {get_property: [literal, name]}}}
  by_nothing: {type: Child, properties: {a: [main, stranger, {get_input: other}]}}
  in_a_cycle: {type: Child, properties: {a: later}}
  literal: {type: Parent, properties: {name: main-db}}
  unnamed: {type: Parent}
  computed: {type: Parent, properties: {name: {get_input: word}}}
  later: {type: Parent, relationships: [{type: cloudify.relationships.depends_on, target: in_a_cycle}]}
  stranger: {type: any}
`)
	needs := map[string][]string{}
	for _, n := range m.Nodes {
		if len(n.Needs) > 0 {
			needs[n.Name] = n.Needs
		}
	}
	expectEqual(t, needs, map[string][]string{"by_name": {"literal"}, "by_path": {"literal", "unnamed"}, "by_input": {"computed"}, "by_property": {"literal"}})
}

func TestOrderAndNeeds(t *testing.T) {
	m := mustLoad(t, header+`
inputs:
  address: {default: {concat: [{get_attribute: [ip, address]}, {get_attribute: [SELF, port]}]}}
node_templates:
  by_input: {type: any, properties: {a: {get_input: address}}}
  by_chain: {type: any, properties: {a: {get_property: [holder, a, dynamic]}}}
  by_nothing: {type: any, properties: {a: {get_property: [holder, a, plain]}}}
  by_operation: {type: any, interfaces: {my: {op: {implementation: cloud.x, inputs: {v: {get_attributes_list: [holder, x]}}}}}}
  by_link:
    type: any
    relationships:
      - {type: cloudify.relationships.cloud.attached, target: ip}
      - type: cloudify.relationships.depends_on
        target: ip
        target_interfaces: {my: {op: {implementation: cloud.x, inputs: {v: {get_attribute: [holder, x]}}}}}
  early:
    type: any
    properties: {a: {get_attribute: [ip, address]}}
    relationships: [{type: cloudify.relationships.depends_on_lifecycle_operation, target: ip, properties: {operation: create}}]
  holder: {type: any, properties: {a: {plain: 1, dynamic: {get_attribute: [SELF, x]}}}}
  ip: {type: any, properties: {a: {get_attribute: [by_link, x]}}}
  ping: {type: any, properties: {a: {get_attribute: [pong, x]}}}
  pong: {type: any, properties: {a: {get_attribute: [ping, x]}}}
`)
	var order []string
	needs := map[string][]string{}
	for _, n := range m.Nodes {
		if order = append(order, n.Name); len(n.Needs) > 0 {
			needs[n.Name] = n.Needs
		}
	}
	expectEqual(t, needs, map[string][]string{"by_input": {"ip"}, "by_chain": {"holder"}, "by_operation": {"holder"}, "by_link": {"holder"}, "ping": {"pong"}})
	expectEqual(t, order, []string{"ip", "by_input", "holder", "by_chain", "by_nothing", "by_operation", "by_link", "early", "pong", "ping"})
	expectEqual(t, len(m.Node("by_link").Relationships), 2)
	expectEqual(t, m.Node("early").Relationships[0].WaitsFor, lifecycle+"create")
}

const scalingBlueprint = header + `
inputs: {copies: {default: 3}}
node_templates:
  net: {type: any}
  vm: {type: any, relationships: [{type: cloudify.relationships.contained_in, target: net}]}
  app: {type: any, relationships: [{type: cloudify.relationships.contained_in, target: vm}]}
  agent: {type: any, instances: {deploy: 2}, relationships: [{type: cloudify.relationships.contained_in, target: vm}]}
  module:
    type: any
    properties: {a: 4}
    capabilities: {scalable: {properties: {default_instances: {get_property: [SELF, a]}, max_instances: 9}}}
    relationships:
      - {type: cloudify.relationships.contained_in, target: app}
      - {type: cloudify.relationships.connected_to, target: net, properties: {connection_type: all_to_one}}
groups:
  outer: {members: [inner, machines]}
  inner: {members: [app]}
  machines: {members: [vm], policies: {watch: {type: cloudify.policies.types.host_failure}}}
policies:
  both: {type: cloudify.policies.scaling, targets: [outer, inner], properties: {default_instances: {get_input: copies}, min_instances: 1}}
labels: {Team: {values: [web]}}
workflows:
  refresh: {mapping: cloud.refresh, operation: my.refresh, node_types: [any], parameters: {hard: {default: false}}}
  python: cloud.flows.run
`

func TestScalingGroups(t *testing.T) {
	m := mustLoad(t, scalingBlueprint)
	got := map[string]string{}
	for _, n := range m.Nodes {
		got[n.Name] = n.ScalingGroup
	}
	expectEqual(t, got, map[string]string{"net": "", "vm": "outer", "agent": "outer", "app": "inner", "module": "inner"})
	outer, inner := m.Groups["outer"], m.Groups["inner"]
	expectEqual(t, []string{outer.Parent, outer.Container, inner.Parent, inner.Container}, []string{"", "net", "outer", "vm"})
	expectEqual(t, m.Node("vm").Groups, []string{"machines"})
	expectEqual(t, m.Node("module").Relationships[1].AllToOne, true)
}

func TestWorkflows(t *testing.T) {
	m := mustLoad(t, scalingBlueprint)
	w := m.Workflows["refresh"]
	expectEqual(t, w, &Workflow{w.Pos, "my.refresh", []string{"any"}, map[string]any{"hard": false}, map[string]any{}})
	expectEqual(t, m.Workflows["python"].Operation, "")
}

func TestWhere(t *testing.T) {
	n := mustLoad(t, header+`node_templates:
  n:
    type: cloudify.nodes.cloud.VM
    properties:
      settings:
        list:
          - x
          - y
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          inputs:
            size: 2
`).Node("n")
	for want, path := range map[string][]string{
		"main.yaml:12:13": {"settings", "list", "1"}, "main.yaml:10:9": {"settings", "list", "7"}, "main.yaml:17:13": {"size"}, "main.yaml:6:3": {"tags"},
	} {
		expectEqual(t, n.Where(path...).String(), want)
	}
}

func TestEverythingUnsupportedIsReportedAtOnce(t *testing.T) {
	m, diags := loadFiles(t, importing("1_4", "plugin:cloudify-aws-plugin")+`
inputs: {fallback: {default: {get_environment_capability: x}}}
plugins: {other: {executor: central_deployment_agent, package_name: other-plugin}}
node_types: {Part: {derived_from: cloudify.nodes.CloudifyManager}}
node_templates:
  part: {type: Part}
  shared: {type: cloudify.nodes.PasswordSecret}
  vm: {type: cloudify.nodes.aws.Instance, properties: {size: 1}}
  app:
    type: cloudify.nodes.Root
    properties: {resource_id: {get_property: [vm, size]}}
    interfaces: {my: {op: other.tasks.run}}
    relationships: [{type: cloudify.relationships.connected_to, target: shared}]
outputs: {x: {value: {get_capability: [a, b]}}}
`)
	expectFindings(t, diags,
		"2:11: warning: plugin cloudify-aws-plugin is not installed",
		`5:11: error: plugin "other" needs the package other-plugin`,
		`8:16: error: node "part": type cloudify.nodes.CloudifyManager is not supported`,
		`9:18: error: node "shared": type cloudify.nodes.PasswordSecret is not supported`,
		`10:14: error: node "vm": unknown node type "cloudify.nodes.aws.Instance"; it may belong to a plugin that is not installed: cloudify-aws-plugin`)
	expectEqual(t, len(m.Nodes), 4)
}

func TestFindingsCarryTheirNode(t *testing.T) {
	_, found := loadFiles(t, header+`
node_templates:
  typo: {type: any, properties: {c: 1}}
  linked: {type: any, relationships: [{type: cloudify.relationships.depends_on, target: nowhere}]}
  reader: {type: any, properties: {a: {get_input: absent}}}
outputs: {out: {value: {get_input: absent}}}`)
	var nodes []string
	for _, d := range found {
		nodes = append(nodes, d.Node)
	}
	expectEqual(t, nodes, []string{"typo", "linked", "reader", ""})

	reader := found[2]
	expectEqual(t, `node "reader": `+reader.Detail(), reader.Message)
	expectEqual(t, NodeError("reader", Position{}, "a: %s", reader.Detail()).Restates(reader), true)
	expectEqual(t, NodeError("other", Position{}, "a: %s", reader.Detail()).Restates(reader), false)
}
