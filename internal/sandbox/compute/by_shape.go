package compute

import (
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// shapeKinds are the collections that have the common lifecycle and no rules of their own.
// They are listed, not read from the documents, so that starting costs nothing.
func shapeKinds() map[string]*kind {
	network, ready := ref{field: "network", to: "networks"}, object{"status": "READY"}
	all, plurals := map[string]*kind{}, strings.NewReplacer("cys", "cies", "xs", "xes")
	for _, k := range []*kind{
		{name: "compositeHealthCheck", locking: fingerprintOptional},
		{name: "crossSiteNetwork"},
		{name: "firewallPolicy", locking: fingerprintOptional, ownMethod: []string{"rules", "associations"}},
		{name: "futureReservation"},
		{name: "healthAggregationPolicy", locking: fingerprintOptional},
		{name: "healthCheckService", locking: fingerprintOptional},
		{name: "healthSource", locking: fingerprintOptional},
		{name: "instantSnapshot", labels: labelsOnInsert, defaults: ready, refs: []ref{{field: "sourceDisk", to: "disks", weak: true}}},
		{name: "instantSnapshotGroup", defaults: ready},
		{name: "interconnect", labels: labelsLater, defaults: object{"state": "ACTIVE"}},
		{name: "interconnectAttachment", labels: labelsLater, defaults: object{"state": "ACTIVE"}, refs: []ref{{field: "router", to: "routers", local: true}}},
		{name: "interconnectAttachmentGroup"},
		{name: "interconnectGroup"},
		{name: "license"},
		{name: "machineImage", labels: labelsOnInsert, defaults: ready, refs: []ref{{field: "sourceInstance", to: "instances", weak: true}}},
		{name: "networkAttachment", locking: fingerprintOptional, refs: []ref{{field: "subnetworks", to: "subnetworks", local: true}}},
		{name: "networkEdgeSecurityService", locking: fingerprintOptional},
		{name: "nodeGroup", locking: fingerprintOptional, defaults: ready, refs: []ref{{field: "nodeTemplate", to: "nodeTemplates", nearby: true}}},
		{name: "nodeTemplate", defaults: ready},
		{name: "notificationEndpoint"},
		{name: "packetMirroring", refs: []ref{{field: "network.url", to: "networks"}, {field: "collectorIlb.url", to: "forwardingRules", local: true}}},
		{name: "publicAdvertisedPrefix", locking: fingerprintOptional},
		{name: "publicDelegatedPrefix", locking: fingerprintOptional},
		{name: "reservation", defaults: ready},
		{name: "rolloutPlan"},
		{name: "storagePool", labels: labelsOnInsert, defaults: object{"state": "READY"}},
		{name: "targetVpnGateway", labels: labelsLater, defaults: ready, refs: []ref{network}, required: []string{"network"}},
		{name: "vmExtensionPolicy"},
	} {
		k.prepare = fitSchema
		k.actions = map[string]action{"patch": maskedPatch, "update": maskedPatch} // Each of these updates is a PATCH.
		if k.defaults.Has("status") {
			k.creatingStatus = "CREATING"
		}
		all[plurals.Replace(k.name+"s")] = k
	}
	return all
}

// fitSchema settles the output fields that only some kinds have.
func fitSchema(p *pendingResource) error {
	fields := apispec.Fields(p.kind.schema())
	if fields["zone"].Type == "" {
		delete(p.body, "zone")
	}
	if fields["selfLinkWithId"].Type != "" {
		p.body["selfLinkWithId"] = link(p.parent() + "/" + p.body.Str("id"))
	}
	return nil
}

// serveByPath sorts out the resources whose names in the documents do not tell their collection.
func (c *call) serveByPath() (any, error) {
	switch resource := c.Method.Resource(); {
	case resource == "firewallPolicies", resource == "licenses" && isImageProject(c.Params["project"]):
		return c.serveCatalogue(targetOf(c.Call)) // They are an organization's, or Google's.
	case slices.Contains([]string{"networkFirewallPolicies", "regionNetworkFirewallPolicies"}, resource):
		if verb := c.Method.Verb(); !slices.Contains([]string{"insert", "get", "list", "aggregatedList", "patch", "delete", "getIamPolicy", "setIamPolicy"}, verb) {
			return nil, core.Unimplemented(c.Method.ID)
		}
		renamed := *c.Method
		renamed.ID = "compute.firewallPolicies." + c.Method.Verb()
		c.Method = &renamed
	}
	answer, err := c.serve()
	if list := core.AsObject(answer); c.Method.Verb() == "list" { // Some lists have no kind, or no selfLink.
		maps.DeleteFunc(list, func(name string, _ any) bool { return apispec.Fields(c.Method.Response)[name].Type == "" })
	}
	return answer, err
}
