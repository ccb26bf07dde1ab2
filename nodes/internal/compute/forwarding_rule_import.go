package compute

import (
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func ruleKind(global bool) []importer.Kind {
	kind := importer.Kind{
		NodeType: "ForwardingRule", List: "aggregated/forwardingRules", Regional: new(true),
		Model: compute.ForwardingRule{}, Describe: importForwardingRule,
	}
	if global {
		kind.NodeType, kind.List, kind.Regional = "GlobalForwardingRule", "global/forwardingRules", nil
	}
	return []importer.Kind{kind}
}

func importForwardingRule(d *importer.Describer) {
	if strings.Contains(fields.String(d.Live, "target"), "/") {
		d.Copy("target_proxy", "target")
	} else {
		d.Carry("target") // a bundle of Google's APIs, such as all-apis
	}
	d.Copy("port_range", "portRange")
	value, _, _ := strings.Cut(fields.String(d.Live, "IPAddress"), "/")
	switch address := d.AddressWith(value); {
	case d.Order(address):
		d.Want["IPAddress"], d.Properties["ip_address"] = value, importer.Attribute{Of: address, Name: "address"}
	case address != nil || strings.HasPrefix(fields.String(d.Live, "loadBalancingScheme"), "INTERNAL") && !strings.Contains(value, ":"):
		d.Copy("ip_address", "IPAddress")
	default: // an ephemeral one
		d.Omit("IPAddress")
	}
	for _, other := range d.Nodes { // its proxies run in such a subnetwork, which no field names
		if strings.HasSuffix(fields.String(other.Live, "purpose"), "_MANAGED_PROXY") && gce.IsManaged(d.Live) && (other.Ref.Region() == d.Ref.Region() || isGlobal(d.Ref)) {
			d.Order(other)
		}
	}
	if isGlobal(d.Ref) {
		if d.Live["portRange"] == nil {
			d.Properties["port_range"] = ""
		}
		return
	}
	d.Region()
	d.Properties["scheme"] = fields.String(d.Live, "loadBalancingScheme")
	d.Copy("backend_service", "backendService")
	d.Copy("ports", "ports")
	d.Copy("network", "network")
	d.Copy("subnet", "subnetwork")
}
