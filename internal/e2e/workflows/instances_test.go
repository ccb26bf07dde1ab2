package workflows

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func (p *probed) expectCounts(want map[string]int) {
	p.T.Helper()
	got := map[string]int{}
	for _, instance := range p.Status() {
		got[instance.Node]++
	}
	for node, count := range want {
		if got[node] != count {
			p.T.Errorf("%s has %d instances, want %d", node, got[node], count)
		}
	}
}

// targets returns the instances that each source was linked to since the last time.
func (p *probed) targets(operation string) map[string][]string {
	linked := map[string][]string{}
	for _, c := range p.take(operation) {
		linked[c.ID] = append(linked[c.ID], c.TargetID)
	}
	return linked
}

func TestContainmentMultipliesAndLinksAreAllToAll(t *testing.T) {
	p := newProbed(t, `node_templates:
  vm: {type: Host, instances: {deploy: 2}}
  db: {type: Thing, instances: {deploy: 3}}
  app:
    type: Thing
    capabilities: {scalable: {properties: {default_instances: 2}}}
    properties: {value: {get_attribute: [vm, node_instance_id]}}
    relationships: [{type: cloudify.relationships.contained_in, target: vm}, {type: uses, target: db}]
`)
	p.install()
	p.expectCounts(map[string]int{"vm": 2, "db": 3, "app": 4})
	perHost, links := map[any]int{}, 0
	for _, c := range p.take("create", "establish") {
		if c.Operation == "establish" {
			links++
		} else if c.Node == "app" {
			perHost[c.Inputs["value"]]++
		}
	}
	if vms := p.Status("vm"); links != 12 || perHost[vms[0].ID] != 2 || perHost[vms[1].ID] != 2 {
		t.Errorf("%d links, and apps by host %v", links, perHost)
	}
}

func TestAllToOneKeepsItsTarget(t *testing.T) {
	p := newProbed(t, `node_templates:
  db: {type: Thing, instances: {deploy: 2}}
  app: {type: Thing, instances: {deploy: 2}, relationships: [{type: uses, target: db, properties: {connection_type: all_to_one}}]}
`)
	p.install()
	dbs := p.Status("db")
	p.Run("scale", "db", "--to", "30")
	p.Run("scale", "app", "--by", "1")
	linked := p.targets("establish")
	for source, targets := range linked {
		if want := min(dbs[0].ID, dbs[1].ID); !slices.Equal(targets, []string{want}) {
			t.Errorf("%s is linked to %v, want %s", source, targets, want)
		}
	}
	if len(linked) != 3 {
		t.Errorf("%d sources were linked, want 3", len(linked))
	}
}

const scalingGroup = `inputs: {copies: {type: integer, default: 2}}
node_templates:
  ip: {type: Thing}
  vm:
    type: Host
    properties: {value: {get_attribute: [ip, node_instance_id]}}
    relationships: [{type: uses, target: ip}]
  app: {type: Thing, relationships: [{type: cloudify.relationships.contained_in, target: vm}]}
  balancer: {type: Thing, relationships: [{type: uses, target: app}]}
groups:
  unit: {members: [ip, vm]}
policies:
  size:
    type: cloudify.policies.scaling
    properties: {default_instances: {get_input: copies}, min_instances: 1, max_instances: 4}
    targets: [unit]
`

func TestAScalingGroupIsCopiedAsAUnit(t *testing.T) {
	p := newProbed(t, scalingGroup)
	p.install()
	linked, seen := p.targets("establish"), map[string]bool{}
	for _, vm := range p.Status("vm") {
		if ips := linked[vm.ID]; len(ips) != 1 || seen[ips[0]] {
			t.Fatalf("%s is linked to %v", vm.ID, ips)
		}
		seen[linked[vm.ID][0]] = true
	}

	p.Run("scale", "unit", "--to", "3")
	p.expect("ip create, vm create, vm establish ip, app create, balancer establish app", "create", "establish")
	p.Converged("b.yaml")
	p.Fail([]string{"scale", "unit", "--to", "5"}, "max_instances is 4")
	p.Fail([]string{"scale", "unit", "--by", "-3"}, "min_instances is 1")
	p.Fail([]string{"scale", "unti", "--to", "2"}, `did you mean "unit"`)

	first := p.Status("vm")[0].ID
	p.Run("run", "scale", "-p", "scalable_entity_name=unit", "-p", "delta=-1", "-p", "include_instances="+first)
	p.expect("balancer unlink app, app delete, vm unlink ip, vm delete, ip delete", "delete", "unlink")
	if slices.ContainsFunc(p.Status("vm"), func(vm e2e.Instance) bool { return vm.ID == first }) {
		t.Errorf("%s was to go, and stayed", first)
	}
	p.Converged("b.yaml")

	p.install("-i", "copies=4")
	p.expectCounts(map[string]int{"ip": 4, "vm": 4, "app": 4, "balancer": 1})
}

func TestAnAmbiguousAttributeIsRefusedOffline(t *testing.T) {
	p := newProbed(t, `node_templates:
  many: {type: Thing, instances: {deploy: 2}}
  reader: {type: Thing, properties: {value: {get_attribute: [many, value]}}}
`)
	p.Fail([]string{"validate", "b.yaml"}, "b.yaml:", `node "many" has 2 instances`, "get_attributes_list")
}

func TestTooManyInstancesAreRefused(t *testing.T) {
	p := newProbed(t, `node_templates:
  vm: {type: Host, instances: {deploy: 20000}}
  app: {type: Thing, instances: {deploy: 20000}, relationships: [{type: cloudify.relationships.contained_in, target: vm}]}
`)
	p.Fail([]string{"validate", "b.yaml"}, "25000 instances")
}

func TestRollingWaitsForEachToBeHealthy(t *testing.T) {
	e2e.NeedLong(t)
	p := newProbed(t, `node_templates:
  vm:
    type: Host
    instances: {deploy: 2}
    interfaces: {cloudify.interfaces.validation: {check_status: probe.report}}
`)
	p.install()
	p.take()
	asked := map[string]bool{}
	p.on(func(_ context.Context, c call) answer {
		p.mu.Lock()
		defer p.mu.Unlock()
		if c.Operation != "check_status" || asked[c.ID] {
			return answer{}
		}
		asked[c.ID] = true
		return answer{Failure: "warming up", Retryable: true}
	})
	p.install("--replace", "vm", "--rolling", "1")
	const one = "vm delete, vm create, vm check_status, vm check_status"
	p.expect(one+", "+one, "create", "delete", "check_status")
}

func TestHealRepairsOnlyTheUnhealthy(t *testing.T) {
	p := newProbed(t, `node_templates:
  fine: {type: Thing, interfaces: &checked {cloudify.interfaces.validation: {check_status: probe.report}}}
  broken: {type: Thing, interfaces: *checked}
  mendable:
    type: Thing
    interfaces: {<<: *checked, cloudify.interfaces.lifecycle: {heal: probe.report}}
`)
	p.install()
	p.take()
	p.failing("broken check_status", "mendable check_status")
	p.Run("heal", "mendable")
	p.expect("mendable check_status, mendable heal")
	p.failing("broken check_status")
	p.Run("heal")
	p.expect("broken delete, broken create", "create", "delete", "heal")
}

func TestWorkflowsByName(t *testing.T) {
	p := newProbed(t, pair)
	p.install()
	p.take()
	p.Run("run", "restart")
	p.expect("app stop, db stop, db start, app start")

	p.Run("run", "stop", "-p", "node_ids=[app]")
	if state := p.Status("app")[0].State; state != "stopped" {
		t.Errorf("app is %s", state)
	}
	p.Run("heal")
	p.expect("app stop, app start")

	override := []string{"run", "execute_operation", "-p", `{"operation": "create", "node_ids": ["db"], "operation_kwargs": {"value": 7}}`}
	p.Fail(override, "allow_kwargs_override=true")
	p.Run(append(override, "-p", "allow_kwargs_override=true")...)
	if calls := p.take(); len(calls) != 1 || calls[0].Inputs["value"] != 7.0 {
		t.Errorf("the calls were %+v", calls)
	}

	for args, want := range map[string]string{
		"restrat":                               `did you mean "restart"`,
		"stop -p node_id=db":                    `did you mean "node_ids"`,
		"stop -p node_ids=bd":                   `no node or instance "bd"`,
		"scale -p node_id=db -p delta=x":        "a whole number",
		"execute_operation -p operation=resize": `no chosen instance has the operation "resize"`,
	} {
		p.Fail(append([]string{"run"}, strings.Fields(args)...), want)
	}
	p.expect("")
}

func TestForgetRunsNothing(t *testing.T) {
	p := newProbed(t, pair)
	p.install()
	p.take()
	p.Run("forget", "db")
	p.Uninstall()
	p.expect("app stop, app delete")
}

func TestHealRestoresTheDependentsOfWhatItRecreates(t *testing.T) {
	e2e.NeedLong(t)
	p := newProbed(t, `node_templates:
  vm: {type: Host}
  app: &hosted {type: Thing, relationships: [{type: cloudify.relationships.contained_in, target: vm}]}
  sibling: *hosted
  client: {type: Thing, relationships: [{type: uses, target: sibling}]}
`)
	p.install()
	p.take()
	p.Run("run", "heal", "-p", "node_instance_id=app", "-p", "force_reinstall=true")
	p.expectInAnyOrder("vm create, app create, sibling create, client establish sibling", "create", "establish")
	p.Converged("b.yaml")
}

func TestScriptsComeFromTheStateForEachRunOfACommand(t *testing.T) {
	p := newProbed(t, `node_templates:
  app:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.validation: {check_status: scripts/check.sh}
      cloudify.interfaces.lifecycle: {create: scripts/create.sh, heal: scripts/heal.sh}
`)
	p.Write("scripts/create.sh", "#!/bin/sh\necho recreated\n")
	p.Write("scripts/check.sh", "#!/bin/sh\nexit 1\n")
	p.Write("scripts/heal.sh", "#!/bin/sh\necho fixed\n")
	p.install("--run-scripts")
	if err := os.RemoveAll(filepath.Join(p.Dir, "scripts")); err != nil {
		t.Fatal(err)
	}
	if output := p.Run("heal", "--run-scripts", "--verbose").Output(); !strings.Contains(output, "fixed") || strings.Contains(output, "recreated") {
		t.Errorf("the heal script alone was to run:\n%s", output)
	}
}

func TestADeploymentWithNoInstancesOutlastsAWorkflow(t *testing.T) {
	p := newProbed(t, "node_templates:\n  web: {type: Thing}\n")
	p.install()
	p.Run("scale", "web", "--to", "0")
	p.Run("run", "restart")
	p.Run("scale", "web", "--to", "2")
	p.expectCounts(map[string]int{"web": 2})
}

func TestANodeIsForgottenWithItsLastInstance(t *testing.T) {
	p := newProbed(t, "node_templates:\n  web: {type: Thing, instances: {deploy: 2}}\n  db: {type: Thing}\n")
	p.install()
	p.take()
	web := p.Status("web")
	if output := p.Run("forget", web[0].ID, web[1].ID, web[0].ID).Output(); !strings.Contains(output, "2 to release") {
		t.Errorf("an instance counts twice:\n%s", output)
	}
	p.Run("heal")
	p.expect("")
}

func TestADecimalInputStaysOneInTheState(t *testing.T) {
	p := newProbed(t, `inputs: {release: {type: float}}
node_templates:
  app: {type: Thing}
outputs: {package: {value: {concat: [app-, {get_input: release}]}}}
`)
	p.install("-i", "release=7.0")
	if got := p.Run("outputs").Stdout; got != "package: app-7.0\n" {
		t.Errorf("the outputs are %q", got)
	}
}

func TestEachRelationshipOfOneTypeToOneTargetRuns(t *testing.T) {
	const blueprint = `node_templates:
  db: {type: Thing}
  app:
    type: Thing
    relationships:
      - {type: uses, target: db}
      - {type: uses, target: db}
`
	p := newProbed(t, blueprint+`      - type: uses
        target: db
        source_interfaces: {cloudify.interfaces.relationship_lifecycle: {establish: {inputs: {role: second}}}}
`)
	p.install()
	if calls := p.take("establish"); len(calls) != 2 || calls[1].Inputs["role"] != "second" {
		t.Errorf("the calls were %v, want the repeated one once and then the other", calls)
	}
	p.Converged("b.yaml")
	p.Run("heal")
	p.expect("")
	p.edit(blueprint)
	p.install()
	p.expect("app unlink db")
}

func TestTooManyDependenciesAreRefused(t *testing.T) {
	p := newProbed(t, `node_templates:
  db: {type: Thing, instances: {deploy: 1500}}
  app: {type: Thing, instances: {deploy: 1500}, properties: {value: {get_attributes_list: [db, ip]}}}
`)
	p.Fail([]string{"validate", "b.yaml"}, `node "app"`, "250000 dependencies")
}

func TestAPluginOnAHostIsRefusedOnce(t *testing.T) {
	p := newProbed(t, `node_templates:
  vm: {type: Host, interfaces: {cloudify.interfaces.lifecycle: {start: {executor: host_agent}}}}
`)
	if output := p.Fail([]string{"validate", "b.yaml"}).Output(); strings.Count(output, "no agents") != 1 {
		t.Errorf("validate says:\n%s", output)
	}
}

func TestRemovingOneOfTwoAlikeRelationshipsUnlinksTheRightOne(t *testing.T) {
	granting := func(roles ...string) string {
		text := "node_templates:\n  db: {type: Thing}\n  app:\n    type: Thing\n    relationships:\n"
		for _, role := range roles {
			text += "      - {type: uses, target: db, source_interfaces: {cloudify.interfaces.relationship_lifecycle: " +
				"{establish: {inputs: {role: " + role + "}}, unlink: {inputs: {role: " + role + "}}}}}\n"
		}
		return text
	}
	p := newProbed(t, granting("reader", "writer"))
	p.install()
	p.take()
	for _, step := range []struct{ roles, want string }{
		{"writer", "unlink reader"}, {"admin writer", "establish admin"}, {"writer admin", ""}, {"admin", "unlink writer"},
	} {
		p.edit(granting(strings.Fields(step.roles)...))
		p.install()
		var calls []string
		for _, c := range p.take("establish", "unlink") {
			calls = append(calls, c.Operation+" "+e2e.Text(c.Inputs["role"]))
		}
		if got := strings.Join(calls, ", "); got != step.want {
			t.Errorf("for %s the calls were %q, want %q", step.roles, got, step.want)
		}
	}
}
