// Package gcpprovision is the GCP plugin: the node types and relationships of
// plugin.yaml, behind the contract of package plugin.
package gcpprovision

import (
	"context"
	_ "embed"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/clouddns"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/internal/original"
	"github.com/gcp-provision/gcp-provision/internal/preflight"
	"github.com/gcp-provision/gcp-provision/nodes"
	"github.com/gcp-provision/gcp-provision/plugin"
	"github.com/gcp-provision/gcp-provision/relationships"
)

//go:embed plugin.yaml
var schema []byte

// Description says what the plugin is, without starting it. The version is
// that of the Cloudify plugin whose blueprints it runs.
func Description() plugin.Description {
	return plugin.Description{Name: "cloudify-gcp-plugin", Version: "1.9.8", Schema: schema, Rehearses: true, Inspects: true}
}

// Plugin returns the plugin, which is also a [plugin.Discoverer].
func Plugin() plugin.Plugin {
	restorer := mutation.Restorer{EntryFields: gce.EntryFields, IsVirtual: gce.IsVirtual}
	return &gcpPlugin{lifecycle.New(nodes.Types(), relationships.Effects(), conventionsOf, restorer).Succeeding(original.Types)}
}

// conventionsOf is the [mutation.Catalog]. For the types of Compute Engine and Cloud DNS, the ref tells all that the name would.
func conventionsOf(name string, ref gcp.Ref) *mutation.Conventions {
	if conventions := generic.Catalog(name, ref); conventions != nil {
		return conventions
	}
	switch ref.Collection() {
	case "managedZones":
		return &clouddns.Zones
	case "rrsets":
		return &clouddns.RecordSets
	case "peerings":
		return &gce.Peerings
	}
	return &gce.Resources
}

type gcpPlugin struct{ *lifecycle.Plugin }

func (*gcpPlugin) Describe(context.Context) (plugin.Description, error) { return Description(), nil }

func (p *gcpPlugin) Invoke(ctx context.Context, call *plugin.Invocation, host plugin.Host) (plugin.Result, error) {
	if call.Operation.Task == preflight.Task && call.ReadOnly {
		return preflight.Invoke(ctx, p.Plugin, call)
	}
	return p.Plugin.Invoke(ctx, call, host)
}

// LeavesPeersUnchanged lets [plugin.Serve] share a peer's values among calls.
func (*gcpPlugin) LeavesPeersUnchanged() {}

func (p *gcpPlugin) Discover(ctx context.Context, query plugin.Query) (plugin.Discovery, error) {
	if query.Parameters[preflight.Parameter] != nil {
		return preflight.Discover(ctx, query)
	}
	return importer.Discover(lifecycle.Traced(ctx, query.Environment), p.Plugin, nodes.Types(), query)
}
