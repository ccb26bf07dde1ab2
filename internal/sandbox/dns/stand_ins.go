package dns

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

// plausibleData is by record type. A type that is not here is given a host's name.
var plausibleData = map[string]string{
	"A": "192.0.2.1", "AAAA": "2001:db8::1", "TXT": `"stand-in"`, "SPF": `"v=spf1 -all"`, "MX": "10 stand-in.example.",
	"SRV": "0 0 443 stand-in.example.", "CAA": `0 issue "stand-in.example"`,
}

// StandIn makes up the zone, record set or policy that a get names, if there is none.
func StandIn(cloud *core.Cloud, get *core.Call, hint rehearsal.Hint) error {
	c, project := &call{cloud, get}, "projects/"+get.Project()
	z, missing := c.openZone()
	switch name := cmp.Or(c.Params["name"], c.Params["managedZone"], c.Params["policy"]); get.Method.Resource() {
	case "projects":
	case "managedZones":
		if missing == nil {
			return nil
		}
		domain := strings.TrimSuffix(hint.Domain, ".") + "."
		if domain == "." || !isFullName(domain) {
			domain = name + ".example."
		}
		c.Body = object{"name": name, "dnsName": domain, "description": core.StandInText}
		c.NoteStandIn(zonesOf(get)+"/"+name, project+"/managedZones/"+name)
		_, err := c.createZone(zonesOf(get))
		return err
	case "resourceRecordSets":
		typ := c.Params["type"]
		if missing != nil || z.Lookup(z.setPath(name, typ)) != nil {
			return missing
		}
		c.NoteStandIn(z.setPath(name, typ), project+"/managedZones/"+z.zone.Str("name")+"/rrsets/"+name+"/"+typ)
		_, err := z.apply(nil, []object{{"name": name, "type": typ, "ttl": 300, "rrdatas": []any{cmp.Or(plausibleData[typ], "stand-in.example.")}}}, 0)
		return err
	case "policies":
		if parent := "dns/" + get.Project() + "/policies"; c.Lookup(parent+"/"+name) == nil {
			c.NoteStandIn(parent+"/"+name, project+"/policies/"+name)
			return c.savePolicy(parent, object{"name": name, "id": core.NewID(), "description": core.StandInText}, nil)
		}
	default:
		return generic.StandIn(cloud, get, hint)
	}
	return nil
}
