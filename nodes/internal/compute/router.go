package compute

import (
	"strconv"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func router() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.router",
		Locate: gce.InRegion("routers"),
		Body:   routerBody,
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, Serves: true,
			Updates:   []lifecycle.Update{{Fields: "description bgp bgpPeers interfaces md5AuthenticationKeys nats", Others: true, Judge: judgeNAT, Send: gce.Patch}},
			Immutable: "name network params encryptedInterconnectRouter nccGateway nats.type nats.endpointTypes",
		},
		Import: []importer.Kind{{
			NodeType: "Router", List: "aggregated/routers", Model: compute.Router{}, Describe: importRouter,
			Defaults: object{"nats.type": "PUBLIC", "nats.endpointTypes": "ENDPOINT_TYPE_VM"},
		}},
	}
}

func judgeNAT(change fields.Change, _, _ object) lifecycle.Verdict {
	if change.Path.Pattern() == "nats" && fields.IsZero(change.New) {
		return lifecycle.Verdict{Outage: "the VMs behind it lose their way out"}
	}
	return lifecycle.Verdict{}
}

func routerBody(s *lifecycle.Spec, ref gcp.Ref) any {
	const mostASN = 1<<32 - 1
	body := &compute.Router{}
	body.Network, _ = gce.Network(s)
	if asn := s.Int("asn", 0, mostASN); asn != 0 {
		body.Bgp = &compute.RouterBgp{Asn: asn}
	}
	var nats []any
	for i, input := range s.Items("nat") {
		name := gce.Suffixed(ref.Name(), "-nat")
		if i > 0 {
			name = gce.Suffixed(ref.Name(), "-nat"+strconv.Itoa(i+1))
		}
		if s.String(input) == "" {
			nats = append(nats, nat(name, s.Conform(input, s.Map(input), compute.RouterNat{})))
		} else if s.Bool(input, false) {
			nats = append(nats, nat(name, nil))
		}
	}
	if len(nats) == 0 {
		return body
	}
	return lifecycle.Overlay{Struct: body, Fields: object{"nats": nats}}
}

// nat completes a NAT's fields with the modes that they imply.
func nat(name string, given object) object {
	implied := object{"name": name, "natIpAllocateOption": "AUTO_ONLY", "sourceSubnetworkIpRangesToNat": "ALL_SUBNETWORKS_ALL_IP_RANGES"}
	if given["type"] == "PRIVATE" { // it takes its addresses from a subnetwork
		delete(implied, "natIpAllocateOption")
	} else if !fields.IsZero(given["natIps"]) {
		implied["natIpAllocateOption"] = "MANUAL_ONLY"
	}
	for _, subnetwork := range fields.Objects(given, "subnetworks") {
		implied["sourceSubnetworkIpRangesToNat"] = "LIST_OF_SUBNETWORKS"
		if subnetwork["sourceIpRangesToNat"] == nil {
			subnetwork["sourceIpRangesToNat"] = []any{"ALL_IP_RANGES"}
		}
	}
	return fields.Merge(implied, given)
}

func importRouter(d *importer.Describer) {
	d.Region()
	d.Network()
	d.Copy("asn", "bgp.asn")
	d.Copy("nat", "nats")
}
