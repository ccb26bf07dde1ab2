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
			return &compute.InstanceGroup{NamedPorts: namedPorts(s)}
		},
		Kind:   lifecycle.Kind{Conventions: gce.Resources, Serves: true, Updates: []lifecycle.Update{gce.Setter("setNamedPorts", "namedPorts", "fingerprint")}},
		Import: []importer.Kind{{NodeType: "InstanceGroup", List: "aggregated/instanceGroups", Describe: importInstanceGroup}},
	}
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
