package nodes

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/wiring"
)

func route() *lifecycle.Type {
	return &lifecycle.Type{Module: "compute.route", Locate: lifecycle.Global("routes"), Body: routeBody, Kind: lifecycle.Kind{Serves: true}}
}

func routeBody(s *lifecycle.Spec, _ gcp.Ref) any {
	s.Require("dest_range:destRange")
	body := &compute.Route{
		DestRange:       s.Text("dest_range"),
		Priority:        s.Int("priority", 1000, mostPriority),
		Tags:            wiring.Tags(s.Strings("tags")),
		ForceSendFields: []string{"Priority"},
	}
	if prefix, valid := cidr(body.DestRange); valid {
		body.DestRange = prefix.String()
	} else if body.DestRange != "" {
		s.Errorf("dest_range", "%q is not a range in CIDR form, such as 10.0.0.0/8", body.DestRange)
	}
	body.Network, _ = s.Network()
	s.Exclude(body.Network)
	hops := []string{"nextHopIp", "nextHopInstance", "nextHopGateway", "nextHopVpnTunnel", "nextHopIlb"}
	if !slices.ContainsFunc(hops, func(hop string) bool { return s.Setting(hop) != nil }) {
		setNextHop(s, body)
	}
	return body
}

func setNextHop(s *lifecycle.Spec, body *compute.Route) {
	const internet = "default-internet-gateway"
	hop := s.Text("next_hop")
	if vms := s.Related("instances"); hop == "" && len(vms) > 0 {
		body.NextHopInstance = vms[0].String("selfLink")
		return
	}
	if _, err := netip.ParseAddr(hop); err == nil || !fields.Known(hop) {
		body.NextHopIp = hop
		return
	}
	parent, collection := s.Global(), "gateways"
	if hop = cmp.Or(hop, internet); hop != internet && !strings.Contains(hop, "/") {
		parent, collection = s.Zone(""), "instances"
	}
	link := s.Reference(hop, parent, collection)
	switch gcp.ParseRef(link).Collection() {
	case "gateways":
		body.NextHopGateway = link
	case "instances":
		body.NextHopInstance = link
	case "vpnTunnels":
		body.NextHopVpnTunnel = link
	case "forwardingRules":
		body.NextHopIlb = link
	default:
		s.Errorf("next_hop", "%q is not an IP address, a VM, a gateway, a VPN tunnel or a forwarding rule", hop)
	}
}
