package team

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func component(name, resourceConfig, more string) string {
	return fmt.Sprintf("  %s: {type: cloudify.nodes.Component, properties: {resource_config: %s}, %s}\n", name, resourceConfig, more)
}

const (
	networkChild = e2e.Header + `
inputs: {name: {}, check: {default: first}}
node_templates:
  net: {type: cloudify.nodes.gcp.Network, properties: {name: {get_input: name}}}
  check: {type: cloudify.nodes.gcp.HealthCheck, properties: {name: {concat: [{get_input: name}, -, {get_input: check}]}, legacy: false}}
capabilities:
  check: {value: {get_attribute: [check, selfLink]}}
  network: {value: {get_attribute: [net, selfLink]}}
`
	machineChild = e2e.Header + `
inputs: {network: {}, check: {}}
node_templates:
  service: {type: cloudify.nodes.gcp.BackendService, properties: {health_check: {get_input: check}}}
  net: {type: cloudify.nodes.gcp.Network, properties: {use_external_resource: true, resource_id: {get_input: network}}}
  vm:
    type: cloudify.nodes.gcp.Instance
    properties: {gcp_config: {zone: us-east1-b}, image_id: debian-cloud/debian-12}
    relationships: [{type: cloudify.relationships.gcp.contained_in_network, target: net}]
`
)

func newTree(t *testing.T) *e2e.Project {
	p := e2e.New(t, sandbox.Options{})
	p.Write("network/blueprint.yaml", networkChild)
	p.Write("machine/blueprint.yaml", machineChild)
	p.Write("parent.yaml", e2e.Header+"inputs: {check: {default: first}}\nnode_templates:\n"+
		component("network", "{blueprint: {blueprint_archive: network}, deployment: {inputs: {name: shop, check: {get_input: check}}}}", "")+
		component("machine", "{blueprint: {blueprint_archive: machine}, deployment: {inputs: {get_attribute: [network, capabilities]}}}",
			"relationships: [{type: cloudify.relationships.depends_on, target: network}]"))
	return p
}

func killAt(p *e2e.Project, hold string, args ...string) {
	process, held := p.StartHeld(hold, args...)
	e2e.Must(p.T, process.Command.Process.Kill())
	process.Wait()
	held.Release()
	p.Cloud.ClearFaults()
}

func TestAParentWithTwoComponentsSurvivesAKillAtEachMutation(t *testing.T) {
	t.Parallel()
	life := [][]string{{"install", "parent.yaml"}, {"install", "parent.yaml", "-i", "check=second"}, {"uninstall"}}
	reference := newTree(t)
	for phase, command := range life {
		mutations := reference.Mutations(func() { reference.Run(command...) })
		for at, mutation := range mutations {
			for _, hold := range []string{"hold-before", "hold-after"} {
				if !e2e.Long() && (phase != 1 || at != 1 || hold != "hold-after") {
					continue
				}
				t.Run(fmt.Sprint(phase, " ", at, " ", mutation, " ", hold), func(t *testing.T) {
					t.Parallel()
					p := newTree(t)
					for _, earlier := range life[:phase] {
						p.Run(earlier...)
					}
					killAt(p, fmt.Sprintf("%s,mutations,skip=%d,n=1", hold, at), command...)
					if p.Run(command...); command[0] == "install" {
						p.Settled(command[1:]...)
						check := p.Resource("compute#healthCheck", "*")
						e2e.Expect(t, check, "name", []string{"shop-first", "shop-second"}[phase])
						e2e.Expect(t, p.Resource("compute#backendService", "*"), "healthChecks.0", e2e.Text(check["selfLink"]))
						e2e.Expect(t, p.Resource("compute#instance", "*"), "networkInterfaces.0.network", e2e.Text(p.Resource("compute#network", "shop")["selfLink"]))
					}
					p.Uninstall()
				})
			}
		}
	}
}

func TestIndependentComponentsRunSideBySide(t *testing.T) {
	t.Parallel()
	p := newTree(t)
	p.Write("parent.yaml", e2e.Header+"node_templates:\n"+
		component("a", "{blueprint: {blueprint_archive: network}, deployment: {inputs: {name: a}}}", "")+
		component("b", "{blueprint: {blueprint_archive: network}, deployment: {inputs: {name: b}}}", ""))
	first, second := p.Inject("hold-before,call=networks.insert,n=1"), p.Inject("hold-before,call=networks.insert,n=1")
	process := p.Start("install", "parent.yaml")
	for _, held := range []*sandbox.Injection{first, second} {
		if _, err := held.Wait(process.Ended); err != nil {
			t.Fatal(process.Printed())
		}
	}
	first.Release()
	second.Release()
	if process.Wait() != 0 {
		t.Fatal(process.Printed())
	}
}

func TestAChildComesFromAnArchiveOrAURL(t *testing.T) {
	t.Parallel()
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	file, err := writer.Create("network-1.0/blueprint.yaml")
	e2e.Must(t, err)
	_, err = io.WriteString(file, networkChild)
	e2e.Must(t, err, writer.Close())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(packed.Bytes()) }))
	defer server.Close()

	p, url := newTree(t), server.URL+"/network.zip?version=1"
	p.Write("network.zip", packed.String())
	p.Write("parent.yaml", e2e.Header+"node_templates:\n"+
		component("a", "{blueprint: {blueprint_archive: network.zip}, deployment: {inputs: {name: a}}}", "")+
		component("b", "{blueprint: {blueprint_archive: '"+url+"'}, deployment: {inputs: {name: b}}}", ""))
	p.Run("install", "parent.yaml")
	p.Resource("compute#network", "b")
	server.Close()
	p.Settled("parent.yaml", "--blueprint", url+"=network")
	p.Uninstall()
}

func TestComponentsThatNestTooDeepAreRefused(t *testing.T) {
	t.Parallel()
	p := newTree(t)
	for depth := range 10 {
		p.Write(fmt.Sprint(depth, ".yaml"), e2e.Header+"node_templates:\n"+component("c", fmt.Sprintf("{blueprint: {blueprint_archive: %d.yaml}}", depth+1), ""))
	}
	p.WithoutMutations(func() { p.Fail([]string{"install", "0.yaml"}, "nested deeper than the limit of 8") })
}
