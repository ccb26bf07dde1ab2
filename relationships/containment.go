package relationships

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

// These relationships change nothing, and only check their ends.

func instanceInNetwork() *lifecycle.Effect {
	return &lifecycle.Effect{
		Establish: "compute.instance.validate_contained_in_network",
		Bind: func(s *lifecycle.Spec) (gcp.Ref, object) {
			switch target := s.Target(); {
			case !target.Is("Network") && !target.Is("SubNetwork"):
				s.Errorf("", "instance_contained_in_network leads to %s, which is neither a Network nor a SubNetwork", target.Name)
			case target.Value("autoCreateSubnetworks") == false:
				s.Errorf("", "the network %s has auto_subnets: false; lead the relationship to one of its SubNetworks", target.Name)
			}
			return "", nil
		},
	}
}

func recordInZone() *lifecycle.Effect {
	return &lifecycle.Effect{
		Establish: "dns.record.validate_contained_in",
		Bind: func(s *lifecycle.Spec) (gcp.Ref, object) {
			if !s.Self().Is("DNSRecord") || !s.Target().Is("DNSZone") {
				s.Errorf("", "dns_record_contained_in_zone goes from a DNSRecord to a DNSZone")
			}
			return "", nil
		},
	}
}
