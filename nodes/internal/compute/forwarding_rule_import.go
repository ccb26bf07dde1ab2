package compute

import "github.com/gcp-provision/gcp-provision/internal/importer"

func ruleKind(global bool) []importer.Kind {
	kind := importer.Kind{
		NodeType: "ForwardingRule", List: "aggregated/forwardingRules", Regional: new(true), Describe: importForwardingRule,
		Settings: []string{"IPProtocol", "allPorts", "allowGlobalAccess", "networkTier", "labels"},
	}
	if global {
		kind.NodeType, kind.List, kind.Regional = "GlobalForwardingRule", "global/forwardingRules", nil
	}
	return []importer.Kind{kind}
}

func importForwardingRule(d *importer.Describer) {
	d.Copy("target_proxy", "target")
	d.Copy("port_range", "portRange")
	if address := d.AddressWith(d.Live["IPAddress"]); address != nil && address.Selected {
		d.Relate("", address)
		d.Properties["ip_address"] = importer.Attribute{Of: address, Name: "address"}
	} else if address != nil {
		d.Copy("ip_address", "IPAddress")
	}
	if d.Ref.Region() == "" {
		d.Carry("loadBalancingScheme")
		if d.Live["portRange"] == nil {
			d.Properties["port_range"] = ""
		}
		return
	}
	d.Region()
	d.Properties["scheme"] = d.Live["loadBalancingScheme"]
	d.Copy("backend_service", "backendService")
	d.Copy("ports", "ports")
	d.Copy("network", "network")
	d.Copy("subnet", "subnetwork")
}
