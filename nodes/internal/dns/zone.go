package dns

import (
	"cmp"
	"slices"

	"google.golang.org/api/dns/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/clouddns"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func dnsZone() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "dns.dns",
		Locate: func(s *lifecycle.Spec) gcp.Ref {
			return s.Config.Project().Child("managedZones", s.Public(lifecycle.Sanitize(zoneName(s))))
		},
		Body: dnsZoneBody,
		Kind: lifecycle.Kind{
			Conventions: clouddns.Zones, Serves: true,
			Updates: []lifecycle.Update{{
				Fields: "description labels privateVisibilityConfig dnssecConfig forwardingConfig peeringConfig cloudLoggingConfig",
				Others: true, Send: patchZone,
			}},
			// As the Terraform provider has them. The last three are output only.
			Immutable: "name dnsName visibility nameServerSet reverseLookupConfig serviceDirectoryConfig id creationTime nameServers",
		},
		// A zone has no selfLink, and its records must find it.
		Attributes: func(s *lifecycle.Spec, _ object) object { return object{"project": s.Config.Project().Project()} },
		Import: []importer.Kind{{
			NodeType: "DNSZone", List: "managedZones", Model: dns.ManagedZone{}, Describe: importZone,
		}},
	}
}

// patchZone turns DNSSEC off by its state, since a null would leave it on.
func patchZone(e lifecycle.Edit) []gcp.Request {
	if slices.Contains(e.Changed(), "dnssecConfig") {
		e.Next = fields.Merge(object{"dnssecConfig": object{"state": "off"}}, e.Next)
	}
	return gce.Patch(e)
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
		for _, peer := range gce.Related(s, "networks") {
			networks = append(networks, peer.String("selfLink"))
		}
	}
	body.PrivateVisibilityConfig = &dns.ManagedZonePrivateVisibilityConfig{}
	for _, network := range networks {
		body.PrivateVisibilityConfig.Networks = append(body.PrivateVisibilityConfig.Networks,
			&dns.ManagedZonePrivateVisibilityConfigNetwork{NetworkUrl: gce.Reference(s, network, gce.Global(s), "networks")})
	}
	return body
}

func importZone(d *importer.Describer) {
	if fields.IsZero(d.Want["cloudLoggingConfig"]) { // every zone has one
		d.Omit("cloudLoggingConfig")
	}
	d.Copy("dns_name", "dnsName")
	d.Copy("visibility", "visibility", "public")
	var networks []any
	for _, network := range fields.Objects(d.Live, "privateVisibilityConfig.networks") {
		networks = append(networks, d.Tidy("network", network["networkUrl"]))
	}
	d.Set("networks", networks)
}
