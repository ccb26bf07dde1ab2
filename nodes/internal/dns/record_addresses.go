package dns

import (
	"cmp"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/clouddns"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func linkedAddresses(s *lifecycle.Spec, recordType string) []string {
	private := slices.ContainsFunc(clouddns.RelatedZones(s), func(zone lifecycle.Peer) bool { return zone.String("visibility") == "private" })
	var addresses []string
	for _, peer := range s.Linked("dns_record_connected_to_instance", "dns_record_connected_to_ip") {
		address := peer.String("address")
		switch {
		case peer.Is("ExternalIP"):
			continue
		case peer.String("kind") != "compute#instance":
		case recordType == "AAAA":
			address = cmp.Or(peer.String(gce.PublicIPv6), peer.String("networkInterfaces.0.ipv6Address"))
			if address == "" {
				s.Errorf("", "%s has no IPv6 address for the record; give its interface the stack type IPV4_IPV6", peer.Name)
				address = fields.Unknown
			}
		case private:
			address = peer.String("networkInterfaces.0.networkIP")
		case peer.Value(gce.NoPublicIP) == true:
			address = ""
		default:
			address = peer.String(gce.PublicIP)
		}
		if address == "" {
			s.Errorf("", "%s has no public address for the record; it must be running, with external_ip: true or instance_connected_to_ip", peer.Name)
			address = fields.Unknown
		}
		if recordType != "A" && recordType != "AAAA" && recordType != "TXT" {
			s.Errorf("type", "a record of type %s cannot hold the bare address of %s; make an A record for it, and name that in resources, "+
				"as in \"10 mail.example.com.\" for MX", recordType, peer.Name)
			address = fields.Unknown
		}
		addresses = append(addresses, address)
	}
	return addresses
}
