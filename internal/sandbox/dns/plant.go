package dns

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

func zonesOf(read *core.Call) string { return "dns/" + read.Project() + "/managedZones" }

// openZone gives the zone that a call is within.
func (c *call) openZone() (zoneCall, error) {
	name := cmp.Or(c.Params["managedZone"], c.Params["managedZonesId"])
	r := c.Lookup(zonesOf(c.Call) + "/" + name)
	if r == nil {
		return zoneCall{}, notFound("parameters.managedZone", name)
	}
	return zoneCall{c, r.Path, r.Object()}, nil
}

// Plant stores one item of the answer that another cloud gave to a read.
func Plant(planter *core.Planter, read *core.Call, item object) error {
	r, c := &core.Resource{Body: core.Encode(item)}, &call{planter.Cloud, read}
	switch resource := read.Method.Resource(); {
	case resource == "managedZones" && !generic.IsPolicyMethod(read.Method):
		r.Parent, r.Claims = zonesOf(read), []string{core.KeyID + item.Str("id")}
		r.Path = r.Parent + "/" + item.Str("name")
	case resource == "policies":
		r.Parent = "dns/" + read.Project() + "/policies"
		r.Path = r.Parent + "/" + item.Str("name")
		for _, network := range item.Objects("networks") {
			_, path, _ := strings.Cut(network.Str("networkUrl"), "/projects/")
			r.Claims = append(r.Claims, keyPolicy+path)
		}
	case resource != "managedZones" && resource != "resourceRecordSets":
		return generic.Plant(planter, read, item)
	default:
		z, err := c.openZone()
		if err != nil {
			return err
		} else if resource == "managedZones" {
			return generic.PlantPolicy(planter, z.path, item)
		}
		name, typ := item.Str("name"), item.Str("type")
		r.Path, r.Parent, r.Claims = z.setPath(name, typ), z.sets(), []string{z.nameKey(name)}
		if name == z.zone["dnsName"] && (typ == "NS" || typ == "SOA") {
			r.Maker = z.path
		}
	}
	return planter.Plant(r.Path, func() error {
		planter.Put(r)
		return nil
	})
}
