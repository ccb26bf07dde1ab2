package takeover

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	gcpprovision "github.com/gcp-provision/gcp-provision"
	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// engine calls the plugin as Cloudify's does through the bridge: with no plan, and at first no memo.
type engine struct {
	*cloudify
	settings plugin.Values
	// memo and attributes are those of the subject of the present call.
	memo, attributes plugin.Values
}

func newEngine(t *testing.T) *engine {
	return &engine{cloudify: newCloudify(t), settings: plugin.Values{"cloudify_engine": true}}
}

func (*engine) Log(plugin.Level, string)                             {}
func (*engine) Progress(string)                                      {}
func (*engine) Secret(context.Context, string) (string, bool, error) { return "", false, nil }

func (e *engine) Checkpoint(_ context.Context, changes plugin.Changes) error {
	for _, edit := range [][2]plugin.Values{{e.memo, changes.Memo}, {e.attributes, changes.Attributes}} {
		maps.Copy(edit[0], edit[1])
		maps.DeleteFunc(edit[0], func(_ string, value any) bool { return value == nil })
	}
	return nil
}

// node returns a recorded instance.
func (e *engine) node(id, nodeType string, properties plugin.Values) plugin.Node {
	node := plugin.Node{ID: id, Name: id[:strings.LastIndex(id, "_")], Types: []string{"cloudify.nodes.gcp." + nodeType}, Memo: plugin.Values{}}
	node.Properties = plugin.Values{"client_config": plugin.Values{"project": "sandbox-project", "zone": "us-east1-b"}}
	maps.Copy(node.Properties, properties)
	at := slices.IndexFunc(e.records, func(record object) bool { return record["id"] == id })
	e2e.Must(e.T, json.Unmarshal([]byte(e2e.Text(e.records[at]["runtime_properties"])), &node.Attributes))
	return node
}

func operation(task string, phase plugin.Phase, inputs plugin.Values) plugin.Operation {
	return plugin.Operation{Name: task, Task: "cloudify_gcp." + task, Phase: phase, Inputs: inputs}
}

func (e *engine) invoke(subject plugin.Subject, called plugin.Operation) error {
	subject.Environment, subject.Settings = plugin.Environment{Rehearsal: true, SandboxURL: e.Cloud.URL()}, e.settings
	e.memo, e.attributes = subject.OwnMemo(), subject.Node.Attributes
	// The plugin must not share the engine's maps, as it would not over the wire.
	if subject.Node.Attributes, subject.Node.Memo = maps.Clone(subject.Node.Attributes), maps.Clone(subject.Node.Memo); subject.Link != nil {
		subject.Link = new(*subject.Link)
		subject.Link.Memo = maps.Clone(subject.Link.Memo)
	}
	done, err := gcpprovision.Plugin().Invoke(e.T.Context(), &plugin.Invocation{Subject: subject, Operation: called}, e)
	e2e.Must(e.T, e.Checkpoint(e.T.Context(), done.Changes))
	return err
}

func (e *engine) delete(module string, node plugin.Node, links ...plugin.Link) error {
	return e.invoke(plugin.Subject{Node: node, Links: links}, operation(module+".delete", plugin.PhaseUninstall, nil))
}

func TestUnderCloudifyWhatTheOriginalInstalledIsDeleted(t *testing.T) {
	e := newEngine(t)
	e.installShop()
	web, data := e.node("web_aaaaaa", "Instance", plugin.Values{"image_id": debian}), e.node("data_aaaaaa", "Volume", nil)
	unlink := func(source, target plugin.Node, establish, task string, inputs plugin.Values) {
		t.Helper()
		link := plugin.Link{Peer: target, Memo: plugin.Values{}, Operations: []plugin.Operation{operation(establish, plugin.PhaseInstall, inputs)}}
		e2e.Must(t, e.invoke(plugin.Subject{Node: source, Link: &link}, operation(task, plugin.PhaseUninstall, nil)))
	}
	sent := e.Mutations(func() {
		e2e.Must(t, e.delete("dns.record", e.node("spf_aaaaaa", "DNSRecord", plugin.Values{"type": "TXT"}), plugin.Link{Peer: e.node("zone_aaaaaa", "DNSZone", nil)}))
		e2e.Must(t, e.delete("dns.dns", e.node("zone_aaaaaa", "DNSZone", nil)))
		e2e.Must(t, e.delete("compute.route", e.node("route_aaaaaa", "Route", nil)))
		unlink(data, web, "compute.instance.attach_disk", "compute.instance.detach_disk", plugin.Values{"disk": data.Attributes["gcp_disk"]})
		e2e.Must(t, e.delete("compute.disk", data))
		e2e.Must(t, e.invoke(plugin.Subject{Node: web}, operation("compute.instance.stop", plugin.PhaseUninstall, nil)))
		unlink(web, e.node("ip_aaaaaa", "Address", nil), "compute.instance.add_external_ip", "compute.instance.remove_external_ip", nil)
		e2e.Must(t, e.delete("compute.instance", web))
		e2e.Must(t, e.delete("compute.security_group", e.node("sg_aaaaaa", "SecurityGroup", nil)))
		e2e.Must(t, e.delete("compute.firewall", e.node("rule_aaaaaa", "FirewallRule", nil)))
		e2e.Must(t, e.delete("compute.network", e.node("default_aaaaaa", "Network", plugin.Values{"name": "default", "use_external_resource": true})))
	})
	same(t, "mutations", sent, "changes.create", "managedZones.delete", "routes.delete", "instances.detachDisk", "disks.delete", "instances.stop",
		"instances.deleteAccessConfig", "instances.delete", "firewalls.delete", "firewalls.delete", "firewalls.delete")
	if len(web.Memo)+len(web.Attributes) > 0 {
		t.Errorf("the VM's records are left: %v, %v", web.Memo, web.Attributes)
	}
}

func TestUnderCloudifyARepeatedCreateChangesNothing(t *testing.T) {
	e := newEngine(t)
	e.install("check_aaaaaa", global+"/httpHealthChecks", `{}`)
	check, create := e.node("check_aaaaaa", "HealthCheck", plugin.Values{"port": 8080}), operation("compute.health_check.create", plugin.PhaseInstall, nil)
	e.WithoutMutations(func() {
		e2e.Must(t, e.invoke(plugin.Subject{Node: check, Operations: []plugin.Operation{create}}, create))
	})
	e2e.Expect(t, check.Memo, "object.id", e2e.Text(check.Attributes["id"]))
}

func TestUnderCloudifyAProtectedResourceIsRefusedBeforeItIsTakenOver(t *testing.T) {
	e := newEngine(t)
	e.install("disk_aaaaaa", zone+"/disks", `{}`)
	planner, err := gcpprovision.Plugin().Plan(t.Context())
	e2e.Must(t, err)
	proposal, err := planner.Propose(t.Context(), &plugin.Subject{
		Environment: plugin.Environment{Rehearsal: true, SandboxURL: e.Cloud.URL()}, Settings: e.settings,
		Node:       e.node("disk_aaaaaa", "Volume", plugin.Values{"deletion_policy": "protect"}),
		Operations: []plugin.Operation{operation("compute.disk.create", plugin.PhaseInstall, nil)},
	}, plugin.GoalDelete)
	e2e.Must(t, err, planner.Close())
	e2e.Says(t, proposal.Refused, "protect")
}

func TestRuntimePropertiesTakeNothingThatIsNotCloudifys(t *testing.T) {
	e := newEngine(t)
	e.install("disk_aaaaaa", zone+"/disks", `{}`)
	e.install("disk_bbbbbb", zone+"/disks", `{}`)
	e.API(http.MethodDelete, zone+"/disks/disk-bbbbbb", nil)
	e.insert("disk_bbbbbb", zone+"/disks", `{}`)
	e.insert("rule_aaaaaa", global+"/firewalls", `{"description": "made by hand", "allowed": [{"IPProtocol": "icmp"}]}`)
	e.record("rule_aaaaaa", object{"name": "rule-aaaaaa"})
	e.WithoutMutations(func() {
		e2e.Must(t, e.delete("compute.disk", e.node("disk_bbbbbb", "Volume", nil)))
		if err := e.delete("compute.firewall", e.node("rule_aaaaaa", "FirewallRule", nil)); err == nil {
			t.Error("a rule that stays was reported deleted")
		}
		e.settings = nil
		e2e.Must(t, e.delete("compute.disk", e.node("disk_aaaaaa", "Volume", plugin.Values{"client_config": plugin.Values{"cloudify_engine": true}})))
	})
}

func TestABlueprintCannotPassForCloudify(t *testing.T) {
	e2e.NeedLong(t)
	c := newCloudify(t)
	disk := c.insert("theirs", zone+"/disks", `{}`)
	c.Write("claim.sh", "#!/bin/sh\nctx instance runtime-properties selfLink "+link(disk)+"\n")
	c.Write("b.yaml", `tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
plugins:
  gcp:
    executor: central_deployment_agent
    package_name: cloudify-gcp-plugin
    properties: {cloudify_engine: {default: true}, project: {default: sandbox-project}, zone: {default: us-east1-b}}
node_templates:
  disk:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: claim.sh, executor: central_deployment_agent}
        delete: gcp.cloudify_gcp.compute.disk.delete
`)
	c.WithoutMutations(func() {
		c.Run("install", "b.yaml", "--run-scripts")
		e2e.Expect(t, c.Status()[0].Attributes, "selfLink", e2e.Text(disk["selfLink"]))
		c.Run("uninstall")
	})
}
