package compute

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func route() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.route", Locate: gce.InGlobal("routes"), Body: routeBody,
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, Serves: true,
			Immutable: `name description destRange network params priority tags
				nextHopGateway nextHopIlb nextHopInstance nextHopIp nextHopNetwork nextHopVpnTunnel`,
		},
		Import: []importer.Kind{{NodeType: "Route", List: "global/routes", Model: compute.Route{}, Describe: importRoute}},
	}
}

func routeBody(s *lifecycle.Spec, _ gcp.Ref) any {
	s.RequireUnlessSet("dest_range", "destRange")
	body := &compute.Route{
		DestRange:       s.Text("dest_range"),
		Priority:        s.Int("priority", 1000, mostPriority),
		Tags:            gce.Tags(s.Strings("tags")),
		ForceSendFields: []string{"Priority"},
	}
	if prefix, valid := gce.CIDR(body.DestRange); valid {
		body.DestRange = prefix.String()
	} else if body.DestRange != "" {
		s.Errorf("dest_range", "%q is not a range in CIDR form, such as 10.0.0.0/8", body.DestRange)
	}
	body.Network, _ = gce.Network(s)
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
	if vms := gce.Related(s, "instances"); hop == "" && len(vms) > 0 {
		body.NextHopInstance = vms[0].String("selfLink")
		return
	}
	if _, err := netip.ParseAddr(hop); err == nil || !fields.Known(hop) {
		body.NextHopIp = hop
		return
	}
	parent, collection := gce.Global(s), "gateways"
	if hop = cmp.Or(hop, internet); hop != internet && !strings.Contains(hop, "/") {
		parent, collection = gce.Zone(s, ""), "instances"
	}
	link := gce.Reference(s, hop, parent, collection)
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

func importRoute(d *importer.Describer) {
	d.Network()
	importPriority(d)
	d.Copy("dest_range", "destRange")
	d.Copy("tags", "tags")
	for _, hop := range []string{"nextHopIp", "nextHopInstance", "nextHopVpnTunnel", "nextHopIlb"} {
		d.Copy("next_hop", hop)
	}
	for _, rule := range d.Nodes { // a balancer may be named by its address, which next_hop would take for a VM's
		if d.Live["nextHopIlb"] != nil && rule.Live["IPAddress"] == d.Live["nextHopIlb"] {
			delete(d.Properties, "next_hop")
			d.Carry("nextHopIlb")
			d.Order(rule)
		}
	}
}
