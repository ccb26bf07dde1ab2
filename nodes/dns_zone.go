package nodes

import (
	"cmp"

	"google.golang.org/api/dns/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

func dnsZone() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "dns.dns",
		Locate: func(s *lifecycle.Spec) gcp.Ref {
			return s.Project().Child("managedZones", s.Public(lifecycle.Sanitize(zoneName(s))))
		},
		Body: dnsZoneBody,
		Kind: lifecycle.Kind{Serves: true, Updates: []lifecycle.Update{{
			Fields: []string{"description", "labels", "privateVisibilityConfig", "dnssecConfig", "forwardingConfig", "peeringConfig", "cloudLoggingConfig"},
			Send:   lifecycle.Patch,
		}}},
		// A zone has no selfLink, and its records must find it.
		Attributes: func(s *lifecycle.Spec, _ object) object { return object{"project": s.Project().Project()} },
	}
}

func zoneName(s *lifecycle.Spec) string { return cmp.Or(s.GivenName("name"), s.Node.Name) }

func dnsZoneBody(s *lifecycle.Spec, _ gcp.Ref) any {
	body := &dns.ManagedZone{
		DnsName:    s.Public(absolute(cmp.Or(s.Public(s.Text("dns_name")), zoneName(s)))),
		Visibility: s.Choice("visibility", "public", "private"),
	}
	if !isDomain(body.DnsName) {
		s.Errorf("dns_name", "%q is not a domain name, such as example.com", body.DnsName)
	}
	networks := s.Strings("networks")
	if body.Visibility == "public" {
		if len(networks) > 0 {
			s.Errorf("networks", "only a private zone has networks; set visibility: private")
		}
		return body
	}
	if len(networks) == 0 {
		for _, peer := range s.Related("networks") {
			networks = append(networks, peer.String("selfLink"))
		}
	}
	body.PrivateVisibilityConfig = &dns.ManagedZonePrivateVisibilityConfig{}
	for _, network := range networks {
		body.PrivateVisibilityConfig.Networks = append(body.PrivateVisibilityConfig.Networks,
			&dns.ManagedZonePrivateVisibilityConfigNetwork{NetworkUrl: s.Reference(network, s.Global(), "networks")})
	}
	return body
}
