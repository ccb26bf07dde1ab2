package dns

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func importRecord(d *importer.Describer) {
	parent, _, _ := d.Ref.Split()
	zone := d.ByRef[parent]
	d.DependOn("dns_record_contained_in_zone", zone)
	d.Properties["name"] = "@"
	if zone.External() && d.Live["name"] == zone.Live["dnsName"] && (d.Live["type"] == "NS" || d.Live["type"] == "SOA") {
		d.KeepExternal("it goes only with its zone")
	}
	if label, within := strings.CutSuffix(fields.String(d.Live, "name"), "."+fields.String(zone.Live, "dnsName")); within {
		d.Properties["name"] = label
	}
	d.Copy("type", "type", "A")
	if d.Properties["ttl"] = cmp.Or(d.Live["ttl"], any(0)); fields.Same(d.Live["ttl"], 86400) {
		delete(d.Properties, "ttl")
	}
	d.Copy("resources", "rrdatas")
	if data := fields.List(d.Live["rrdatas"]); len(data) == 1 {
		if address := d.AddressWith(data[0]); address != nil && address.Selected {
			delete(d.Properties, "resources")
			d.Relate("dns_record_connected_to_ip", address)
		}
	}
}
