package nodes

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

func instanceGroup() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.instance_group",
		Locate: lifecycle.Zonal("instanceGroups"),
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			return &compute.InstanceGroup{NamedPorts: namedPorts(s)}
		},
		Kind: lifecycle.Kind{Updates: []lifecycle.Update{lifecycle.Setter("setNamedPorts", "namedPorts", "fingerprint")}},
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
