package compute

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

func instanceGroup() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.instance_group",
		Locate: gce.InZone("instanceGroups"),
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			if network := groupNetwork(s); network != "" {
				s.AddToInsert(object{"network": network})
			}
			return &compute.InstanceGroup{NamedPorts: namedPorts(s)}
		},
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, Serves: true, Immutable: "name description network",
			Updates: []lifecycle.Update{gce.Setter("setNamedPorts", "namedPorts", "fingerprint")},
		},
		Attributes: func(s *lifecycle.Spec, live object) object {
			// Offline, a group that exists in another network would look new.
			if planned := live["id"] == nil; planned && s.Planning() && !s.Offline() && !s.External() && groupNetwork(s) != "" {
				return object{"network": groupNetwork(s)}
			}
			return nil
		},
		Import: []importer.Kind{{NodeType: "InstanceGroup", List: "aggregated/instanceGroups", Model: compute.InstanceGroup{}, Describe: importInstanceGroup}},
	}
}

// groupNetwork returns the network that an internal balancer needs a group to have.
// It is "" for a group that will take that of its first member.
func groupNetwork(s *lifecycle.Spec) string {
	subnetworks, networks := gce.Related(s, "subnetworks"), gce.Related(s, "networks")
	switch {
	case len(subnetworks) > 0:
		return subnetworks[0].String("network")
	case len(networks) == 1:
		return networks[0].String("selfLink")
	case len(networks) == 0 && len(lifecycle.Mapping(s.Incoming, gce.AddRegionBackend)) > 0 && len(lifecycle.Mapping(s.Incoming, gce.AddToGroup)) == 0:
		network, _ := gce.Network(s)
		return network
	}
	return ""
}

func namedPorts(s *lifecycle.Spec) []*compute.NamedPort {
	var ports []*compute.NamedPort
	for _, item := range s.Items("named_ports") {
		s.Map(item)
		s.Require(item+".name", item+".port")
		ports = append(ports, &compute.NamedPort{Name: s.Text(item + ".name"), Port: s.Int(item+".port", 0, mostPort)})
	}
	return ports
}

func importInstanceGroup(d *importer.Describer) {
	d.ConfiguredZone()
	d.Copy("named_ports", "namedPorts")
	d.Order(d.Find(d.Live["subnetwork"])) // its members have tied it to their network
	d.Order(d.Find(d.Live["network"]))
}
