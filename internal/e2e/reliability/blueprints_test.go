//go:build linux

package reliability

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

const header = `tosca_definitions_version: cloudify_dsl_1_4
imports: [cloudify/types/types.yaml, "plugin:cloudify-gcp-plugin", "plugin:cloudify-utilities-plugin"]
`

var (
	installIt = words("install blueprint.yaml")
	uninstall = words("uninstall")
)

// node writes a node template. A relationship is "TYPE TARGET", without the type's prefix.
func node(name, gcpType, properties string, relationships ...string) string {
	var links []string
	for _, relationship := range relationships {
		linkType, target, _ := strings.Cut(relationship, " ")
		if linkType != "depends_on" {
			linkType = "gcp." + linkType
		}
		links = append(links, fmt.Sprintf("{type: cloudify.relationships.%s, target: %s}", linkType, target))
	}
	return fmt.Sprintf("  %s:\n    type: cloudify.nodes.gcp.%s\n    properties: {gcp_config: *gcp, %s}\n    relationships: [%s]\n",
		name, gcpType, properties, strings.Join(links, ", "))
}

func network(name string) string { return node(name, "Network", "name: "+name) }

func vm(name, properties string, relationships ...string) string {
	return node(name, "Instance", "name: "+name+", image_id: debian-cloud/debian-12, "+properties, relationships...)
}

func firewall(name, network string) string {
	return node(name, "FirewallRule", "name: "+name+", sources: [10.0.0.0/8], allowed: {tcp: [22]}", "contained_in_network "+network)
}

// chain is a network, a VM in it, and a disk on that: each waits for the one before.
var chain = network("net") + vm("vm", "", "instance_contained_in_network net") + node("disk", "Volume", "name: disk", "instance_connected_to_disk vm")

func (s *site) writeBlueprint(nodes ...string) { s.writeBlueprintAs("null", nodes...) }

func (s *site) writeBlueprintAs(auth string, nodes ...string) {
	s.Write("blueprint.yaml", header+"dsl_definitions:\n  gcp: &gcp {project: crash-test, zone: us-east1-b, auth: "+auth+"}\n"+
		"node_templates:\n"+strings.Join(nodes, ""))
}

// siteWith starts a parallel test on a plain sandbox.
func siteWith(t *testing.T, nodes ...string) *site {
	t.Helper()
	t.Parallel()
	s := newSite(t, sandbox.Options{})
	s.writeBlueprint(nodes...)
	return s
}

func repeated(count int, template func(i int) string) (nodes string) {
	for i := range count {
		nodes += template(i)
	}
	return nodes
}

// finishChain installs what is left of the chain, and checks the result.
func (s *site) finishChain() {
	s.T.Helper()
	s.Run(installIt...)
	s.expectNames("net", "vm", "disk")
	e2e.Expect(s.T, s.Resource("compute#instance", "vm"), "disks.#", "2")
}
