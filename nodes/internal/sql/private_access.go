package sql

import (
	"cmp"
	"strconv"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// privateAccess is a reserved range, and its entry in the network's one connection to Google's services.
func privateAccess() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "sql.private_access", Locate: gce.InGlobal("addresses"), Entry: ranges,
		Body: func(s *lifecycle.Spec, ref gcp.Ref) any {
			body := &compute.Address{AddressType: "INTERNAL", Purpose: "VPC_PEERING"}
			if body.Network = gce.Reference(s, s.Text("network"), gce.Global(s), "networks"); body.Network == "" {
				body.Network, _ = gce.Network(s)
			}
			body.Address, body.PrefixLength = rangeOf(s)
			s.AddEntryTo(gcp.Ref(networking+generic.Relative(body.Network)).Child("connections", peering), object{"range": ref.Name()})
			return body
		},
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, Updates: []lifecycle.Update{gce.Labels()}, Serves: true,
			Immutable: `name description address addressType ipCollection ipVersion ipv6EndpointType network networkAttachment networkTier
				prefixLength purpose serviceClassId subnetwork`,
		},
	}
}

// rangeOf reads 10.8.0.0/16, or /16 to let GCP choose where.
func rangeOf(s *lifecycle.Spec) (address string, length int64) {
	const shortest, longest = 8, 29
	text := cmp.Or(s.Text("range"), "/16")
	prefix, isWhole := gce.CIDR(text)
	if length, _ = strconv.ParseInt(strings.TrimPrefix(text, "/"), 10, 64); isWhole && prefix.Addr().Is4() {
		address, length = s.Derived(text, prefix.Masked().Addr().String()), int64(prefix.Bits())
	}
	if !fields.Known(text) {
		s.Map("range") // so that the plan waits for it
	} else if length < shortest || length > longest {
		s.Errorf("range", "%q is not a range; write one such as 10.8.0.0/16, or only its size, from /%d to /%d", text, shortest, longest)
	}
	return address, length
}
