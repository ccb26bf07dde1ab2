package blueprint

import (
	"testing"
)

// Each blueprint holds one mistake, and must get one finding.
func TestMistakes(t *testing.T) {
	node := func(body string) string {
		return "node_templates: {n: {" + body + "}, other: {type: any}, third: {type: any}}\n"
	}
	value := func(text string) string { return node("type: any, properties: {a: " + text + "}") }
	operation := func(text string) string {
		return node("type: any, interfaces: {cloudify.interfaces.lifecycle: {" + text + "}}")
	}
	link := func(kind, target, more string) string {
		return "{type: cloudify.relationships." + kind + ", target: " + target + more + "}"
	}
	links := func(text string) string { return node("type: any, relationships: [" + text + "]") }
	scaled := func(groups, targets string) string {
		return "groups: {" + groups + "}\npolicies: {p: {type: cloudify.policies.scaling, targets: [" + targets + "]}}\n"
	}
	nodes := node("type: any")

	for want, blueprint := range map[string]string{
		`5:1: error: unknown section "ouputs" (did you mean "outputs"?)`:                                "ouputs: {}\n" + nodes,
		`node_templates must be a map`:                                                                  "node_templates: [a]",
		`5:18: error: node "n" has no type`:                                                             node(""),
		`node "n" must be a map`:                                                                        "node_templates: {n: any}",
		`unknown key "propertes" (did you mean "properties"?)`:                                          node("type: any, propertes: {}"),
		`5:28: error: node "n": unknown node type "cloudify.nodes.cloud.Vm" (did you mean "cloudify.no`: node("type: cloudify.nodes.cloud.Vm"),
		`has no property "sise" (did you mean "size"?)`:                                                 node("type: cloudify.nodes.cloud.VM, properties: {sise: 1}"),
		`property "size" must be an integer, not text`:                                                  node("type: cloudify.nodes.cloud.VM, properties: {size: big}"),
		`warning: node "n": property "agent_config": data type cloudify.datatypes.AgentConfig has no`:   node("type: cloudify.nodes.Compute, properties: {agent_config: {usr: x}}"),
		`requires; add under properties: id, login.user`:                                                "  T: {properties: {id: {}, login: {type: L}}}\ndata_types: {L: {properties: {user: {}}}}\n" + node("type: T"),
		`data type L has no field "usr" (did you mean "user"?)`:                                         "  T: {properties: {login: {type: L}}}\ndata_types: {L: {properties: {user: {default: 1}}}}\n" + node("type: T, properties: {login: {usr: x}}"),
		`derives from itself`:                                                                           "  A: {derived_from: B}\n  B: {derived_from: A}\n" + node("type: A"),
		`derives from the unknown type "anny" (did you mean "any"?)`:                                    "  A: {derived_from: anny}\n" + node("type: A"),
		`node "n": type "A" derives from the unknown type "cloudify.nodes.cloud.Topic"`:                 "  A: {derived_from: cloudify.nodes.cloud.Topic}\n  Unused: {derived_from: cloudify.nodes.cloud.Queue}\n" + node("type: A"),
		`put the value under "default:"`:                                                                "  A: {properties: {port: 80}}\n" + nodes,
		`unknown type "int"; use string`:                                                                "inputs: {x: {type: int}}\n" + nodes,
		`input "x": its default must be an integer, not text; remove the quotes`:                        "inputs: {x: {type: integer, default: '3'}}\n" + nodes,
		`its default must stay below 3`:                                                                 "inputs: {x: {default: 3, constraints: [less_than: 3]}}\n" + nodes,
		`has constraints, so it cannot hold a function`:                                                 "inputs: {x: {default: {get_secret: s}, constraints: [length: 3]}}\n" + nodes,
		`unknown constraint "minlength" (did you mean "min_length"?)`:                                   "inputs: {x: {constraints: [minlength: 3]}}\n" + nodes,

		`cycle: input x -> input y -> input x`:                      "inputs: {x: {default: {get_input: y}}, y: {default: {concat: [{get_input: x}]}}}\n" + value("{get_input: y}"),
		`cycle: property n.a -> input x -> property n.a`:            "inputs: {x: {default: {get_property: [SELF, a]}}}\n" + value("{get_input: x}"),
		`cycle: property n.a -> property n.a`:                       value("{inside: {get_property: [n, a]}}"),
		`5:49: error: node "n": get_input names "zoen", which is`:   value("{get_input: zoen}"),
		`"othr", which is not a node (did you mean "other"?)`:       value("{get_attribute: [othr, x]}"),
		`node "other" has no property "c"`:                          value("{get_property: [other, c]}"),
		`property n.b has no key "y"`:                               value("{get_property: [SELF, b, y]}, b: {x: 1}"),
		`get_property takes [NODE, PROPERTY, KEY...]`:               value("{get_property: other}"),
		`"get_imput" is not a function (did you mean "get_input"?)`: value("{get_imput: x}"),
		`put a space after "get_input:"`:                            value("{get_input:x}"),
		`get_sys takes`:                                             value("{get_sys: [tenant, colour]}"),
		`"team", which is neither declared under labels nor given`:  value("{get_label: team}"),
		`TARGET means something only in a relationship`:             value("{get_attribute: [TARGET, x]}"),
		`output "x": SELF means something only`:                     nodes + "outputs: {x: {value: {get_attribute: [SELF, x]}}}",
		`output "x" has no value`:                                   nodes + "outputs: {x: {get_attribute: [n, x]}}",

		`there is no script "scripts/gone.sh"`:                         operation("create: scripts/gone.sh"),
		`there is no script "gone.py"`:                                 operation("create: {implementation: script.script_runner.tasks.run, inputs: {script_path: gone.py}}"),
		`its plugin "clod" is unknown (did you mean "cloud"?)`:         operation("create: clod.vm.create"),
		`cannot also have the input script_path`:                       operation("create: {implementation: main.yaml, inputs: {script_path: x}}"),
		`runs on host_agent, but the node is not a Compute node`:       operation("create: {implementation: main.yaml, executor: host_agent}"),
		`max_retries must be a plain whole number`:                     operation("create: {implementation: cloud.x, max_retries: -2}"),
		`timeout must be a plain number of seconds`:                    operation("create: {implementation: cloud.x, timeout: 1m}"),
		`warning: node "n": no workflow runs the operation`:            operation("creat: cloud.x"),
		`has inputs, but nothing implements it`:                        operation("create: {inputs: {x: 1}}"),
		`has inputs but no implementation, so it does nothing`:         "  T: {derived_from: cloudify.nodes.cloud.VM, interfaces: {cloudify.interfaces.lifecycle: {create: {inputs: {x: {default: 1}}}}}}\n" + node("type: T"),
		`needs the input "x", which type T declares with no default`:   "  T: {interfaces: {my: {op: {implementation: cloud.x, inputs: {x: {}}}}}}\n" + node("type: T"),
		`could belong to plugin "cloud" or "cloud.vm"`:                 "plugins: {cloud.vm: {executor: central_deployment_agent, install: false}}\n" + operation("create: cloud.vm.x"),
		`(did you mean "central_deployment_agent"?)`:                   "plugins: {p: {executor: central_deployment_agn, install: false}}\n" + nodes,
		`plugin "p" needs a source or a package_name`:                  "plugins: {p: {executor: host_agent}}\n" + nodes,
		`plugin "p" on host_agent is not supported`:                    "plugins: {p: {executor: host_agent, source: p}}\n" + node("type: cloudify.nodes.Compute, interfaces: {my: {op: p.x}}"),
		`warning: plugin "p" needs the package gone, which is not ins`: "plugins: {p: {executor: host_agent, package_name: gone}}\n" + nodes,

		`the target "othr" is not a node (did you mean "other"?)`: links(link("depends_on", "othr", "")),
		`cannot be its own target`:                                links(link("depends_on", "n", "")),
		`relationship has no target`:                              links("{type: cloudify.relationships.depends_on}"),
		`is already contained in "other"`:                         links(link("contained_in", "other", "") + ", " + link("contained_in", "third", "")),
		`connection_type must be all_to_all or all_to_one`:        links(link("connected_to", "other", ", properties: {connection_type: some}")),
		`operation must be one of precreate`:                      links(link("depends_on_lifecycle_operation", "other", ", properties: {operation: stop}")),
		`must derive from cloudify.relationships.depends_on`:      "relationships: {r: {}}\n" + links("{type: r, target: other}"),
		`relationships form a cycle: a -> b -> a`:                 "node_templates: {a: {type: any, relationships: [" + link("contained_in", "b", "") + "]}, b: {type: any, relationships: [" + link("contained_in", "a", "") + "]}}",

		`has both instances.deploy and capabilities.scalable`:       node("type: any, instances: {deploy: 1}, capabilities: {scalable: {properties: {}}}"),
		`default_instances must be a whole number, 0 or more`:       node("type: any, instances: {deploy: -1}"),
		`above the limit of 25000 instances`:                        node("type: any, instances: {deploy: 25001}"),
		`default_instances (1) is below min_instances (2)`:          node("type: any, capabilities: {scalable: {properties: {min_instances: 2}}}"),
		`cannot come from an attribute`:                             node("type: any, instances: {deploy: {get_attribute: [other, x]}}"),
		`the member "othr" is not a node or a group`:                nodes + "groups: {g: {members: [othr]}}",
		`group "n" has the name of a node`:                          nodes + "groups: {n: {members: [other]}}",
		`groups contain each other: g -> h -> g`:                    nodes + scaled("g: {members: [h]}, h: {members: [g]}", "g, h"),
		`group "h" overlaps group "g": both scale "n"`:              nodes + scaled("g: {members: [n]}, h: {members: [n, other]}", "g, h"),
		`the target "n" is a node; put it in a group`:               nodes + scaled("", "n"),
		`"n" is contained in "other" and "third" is contained in n`: links(link("contained_in", "other", "")) + scaled("g: {members: [n, third]}", "g"),
		`cannot be all_to_one, since both are in the scaling group`: links(link("connected_to", "other", ", properties: {connection_type: all_to_one}")) + scaled("g: {members: [n, other]}", "g"),
	} {
		t.Run(want, func(t *testing.T) {
			_, diags := loadFiles(t, header+blueprint)
			expectFindings(t, diags, want)
		})
	}
}
