package relationships

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// endpoint makes a VM an endpoint of a zonal network endpoint group.
func endpoint() *lifecycle.Effect {
	const mostPort = 65535
	effect := gce.EndpointMembers()
	effect.Establish, effect.Unlink, effect.EndsWithSource = gce.AddEndpoint, "compute.network_endpoint_group.detach_instance", true
	effect.Bind = func(s *lifecycle.Spec) (gcp.Ref, object) {
		if s.Link == nil {
			return "", nil
		}
		vm, group := gce.RefOf(s.Self()), gce.RefOf(s.Target())
		entry := object{"instance": s.Self().String("name")}
		if port := s.With(fields.FromContract(s.Link.Properties).(object)).Int("port", 0, mostPort); port != 0 {
			entry["port"] = float64(port)
		}
		switch problem := gce.EndpointProblem(s.Target().Attributes, entry); {
		case !s.Self().Is("Instance") || !s.Target().Is("NetworkEndpointGroup"):
			s.Errorf("", "instance_connected_to_endpoint_group goes from an Instance to a NetworkEndpointGroup")
		case problem != "" && len(s.Unknown) == 0:
			s.Errorf("", "%s", problem)
		case vm.Zone() != "" && fields.Known(string(group)) && vm.Zone() != group.Zone():
			s.Errorf("", "the VM is in %s and the group is not; put them in one zone", vm.Zone())
		}
		return group, entry
	}
	return effect
}
