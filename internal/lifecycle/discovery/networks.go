package discovery

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func network(d *describer) {
	if d.live["autoCreateSubnetworks"] != true {
		d.properties["auto_subnets"] = false
	}
}

func peering(d *describer) {
	own, _, _ := d.ref.Split()
	d.set("network", d.tidy("", own.URL()))
	d.copy("peerNetwork", "network")
}

func subnetwork(d *describer) {
	d.region()
	d.copy("subnet", "ipCidrRange")
	if network := d.find(d.live["network"]); network != nil && (network.live["autoCreateSubnetworks"] != true || !network.selected) {
		d.standOn("contained_in_network", network)
	} else {
		d.settings["network"] = d.live["network"]
		d.order(network)
	}
}

// order makes the node depend on another, if that is one.
func (d *describer) order(target *node) {
	if target != nil && target.selected {
		d.relate("", target)
	}
}

func firewall(d *describer) {
	d.network()
	for _, action := range []string{"allowed", "denied"} {
		ports := object{}
		for _, rule := range fields.Objects(d.live, action) {
			protocol := fields.String(rule, "IPProtocol")
			ports[protocol] = append(append([]any{}, fields.List(ports[protocol])...), fields.List(rule["ports"])...)
		}
		d.set(action, ports)
	}
	d.set("sources", append(fields.List(d.live["sourceRanges"]), fields.List(d.live["sourceTags"])...))
	d.copy("destinations", "destinationRanges")
	d.copy("target_tags", "targetTags")
	d.copy("disabled", "disabled")
	d.set("direction", strings.ToLower(fields.String(d.live, "direction")), "ingress")
	d.priority()
}

func (d *describer) priority() {
	if priority := d.live["priority"]; priority != nil && !fields.Same(priority, 1000) {
		d.properties["priority"] = priority
	}
}

func route(d *describer) {
	d.network()
	d.priority()
	d.copy("dest_range", "destRange")
	d.copy("tags", "tags")
	for _, hop := range []string{"nextHopIp", "nextHopInstance", "nextHopVpnTunnel", "nextHopIlb"} {
		d.copy("next_hop", hop)
	}
}

func router(d *describer) {
	d.region()
	d.network()
	d.copy("asn", "bgp.asn")
	d.copy("nat", "nats")
}

func reserved(d *describer) {
	d.region()
	if d.settings["addressType"] == nil { // GCP chooses a public address
		delete(d.settings, "address")
	}
}

func dnsZone(d *describer) {
	d.copy("dns_name", "dnsName")
	d.copy("visibility", "visibility", "public")
	var networks []any
	for _, network := range fields.Objects(d.live, "privateVisibilityConfig.networks") {
		networks = append(networks, d.tidy("", network["networkUrl"]))
	}
	d.set("networks", networks)
}

func dnsRecord(d *describer) {
	parent, _, _ := d.ref.Split()
	zone := d.byRef[parent]
	d.standOn("dns_record_contained_in_zone", zone)
	d.properties["name"] = "@"
	if label, within := strings.CutSuffix(fields.String(d.live, "name"), "."+fields.String(zone.live, "dnsName")); within {
		d.properties["name"] = label
	}
	d.copy("type", "type", "A")
	if d.properties["ttl"] = cmp.Or(d.live["ttl"], any(0)); fields.Same(d.live["ttl"], 86400) {
		delete(d.properties, "ttl")
	}
	d.copy("resources", "rrdatas")
	if data := fields.List(d.live["rrdatas"]); len(data) == 1 {
		if address := d.addressWith(data[0]); address != nil && address.selected {
			delete(d.properties, "resources")
			d.relate("dns_record_connected_to_ip", address)
		}
	}
}
