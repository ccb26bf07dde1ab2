package dns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/miekg/dns"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/compute"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// A zoneCall is a call within a zone that exists.
type zoneCall struct {
	*call
	path string
	zone object
}

var zoneMethods = map[string]func(zoneCall) (any, error){
	"managedZones.get":          func(z zoneCall) (any, error) { return z.zone, nil },
	"managedZones.patch":        zoneCall.updateZone,
	"managedZones.update":       zoneCall.updateZone,
	"managedZones.delete":       zoneCall.deleteZone,
	"managedZoneOperations.get": zoneCall.getOperation,
	"changes.create":            zoneCall.createChange,
	"changes.get":               zoneCall.getChange,
	"changes.list":              zoneCall.listChanges,
	"resourceRecordSets.create": zoneCall.createSet,
	"resourceRecordSets.get":    zoneCall.getSet,
	"resourceRecordSets.list":   zoneCall.listSets,
	"resourceRecordSets.patch":  zoneCall.patchSet,
	"resourceRecordSets.delete": zoneCall.deleteSet,
}

func isFullName(name string) bool {
	_, ok := dns.IsDomainName(name)
	return ok && strings.HasSuffix(name, ".") && !strings.ContainsAny(name, " \t\r\n@;()\"")
}

func (c *call) createZone(zones string) (any, error) {
	b, name := c.Body, c.Body.Str("name")
	switch {
	case !core.NamePattern.MatchString(name):
		return nil, invalid("entity.managedZone.name", name)
	case !isFullName(b.Str("dnsName")) || strings.Contains(b.Str("dnsName"), "*"):
		return nil, invalid("entity.managedZone.dnsName", b.Str("dnsName"))
	case c.Lookup(zones+"/"+name) != nil:
		return nil, alreadyExists("entity.managedZone", name)
	}
	servers := []any{"ns-gcp-private.googledomains.com."}
	if b["visibility"] != "private" {
		servers = nil
		for i := range 4 {
			servers = append(servers, fmt.Sprintf("ns-cloud-a%d.googledomains.com.", i+1))
		}
	}
	b.Merge(object{"id": core.NewID(), "creationTime": core.UTCTime(time.Now()), "nameServers": servers, "dnsName": strings.ToLower(b.Str("dnsName"))})
	z := zoneCall{c, zones + "/" + name, b}
	if err := z.saveZone(nil); err != nil {
		return nil, err
	}
	soa := fmt.Sprint(servers[0], " cloud-dns-hostmaster.google.com. 1 21600 3600 259200 300")
	_, err := z.apply(nil, []object{
		{"name": b["dnsName"], "type": "NS", "ttl": 21600, "rrdatas": servers},
		{"name": b["dnsName"], "type": "SOA", "ttl": 21600, "rrdatas": []any{soa}},
	}, 0)
	return b, err
}

func (z zoneCall) saveZone(old object) error {
	b := z.zone
	b.Prune()
	b.Fill(object{"description": "", "visibility": "public", "cloudLoggingConfig": object{}})
	if len(b.Obj("privateVisibilityConfig")) == 0 {
		delete(b, "privateVisibilityConfig")
	}
	switch description := b.Str("description"); {
	case description == "" && z.Enabled(ZoneDescriptionRequired):
		return required("entity.managedZone.description")
	case len(description) > 1024:
		return invalid("entity.managedZone.description", description)
	case b.Count("privateVisibilityConfig", "forwardingConfig.targetNameServers", "peeringConfig.targetNetwork") > 0 && b["visibility"] != "private":
		return invalid("entity.managedZone.visibility", b["visibility"])
	}
	if err := cmp.Or(
		z.checkNetworks("entity.managedZone.privateVisibilityConfig.networks", b.Objects("privateVisibilityConfig.networks"), old.Objects("privateVisibilityConfig.networks")),
		prepareDNSSEC(b, old),
	); err != nil {
		return err
	}
	setKinds("dns.ManagedZone", b)
	z.Put(&core.Resource{Path: z.path, Parent: strings.TrimSuffix(z.path, "/"+b.Str("name")), Body: core.Encode(b), Claims: []string{core.KeyID + b.Str("id")}})
	return core.CheckLabels(b.Obj("labels"))
}

// checkNetworks wants full URLs.
func (c *call) checkNetworks(field string, networks, known []object) error {
	for _, network := range networks {
		url := network.Str("networkUrl")
		if !slices.ContainsFunc(known, func(n object) bool { return n["networkUrl"] == url }) &&
			(!strings.HasPrefix(url, "https://") || !compute.NetworkExists(c.Cloud, c.Params["project"], url)) {
			return invalid(field+".networkUrl", url)
		}
	}
	return nil
}

// prepareDNSSEC fills in the settings of a signed zone, which the discovery document lets change only while it is off.
func prepareDNSSEC(zone, old object) error {
	config, before := zone.Obj("dnssecConfig"), old.Obj("dnssecConfig")
	if config == nil {
		return nil
	}
	isOn := func(c object) bool { return cmp.Or(c.Str("state"), "off") != "off" }
	if isOn(config) && zone["visibility"] == "private" {
		return invalid("entity.managedZone.dnssecConfig.state", config["state"])
	}
	config.Fill(object{"nonExistence": before["nonExistence"], "defaultKeySpecs": before["defaultKeySpecs"]})
	config.Fill(object{"state": "off", "nonExistence": "nsec3", "defaultKeySpecs": []any{
		object{"keyType": "keySigning", "algorithm": "rsasha256", "keyLength": 2048},
		object{"keyType": "zoneSigning", "algorithm": "rsasha256", "keyLength": 1024},
	}})
	setKinds("dns.ManagedZoneDnsSecConfig", config)
	setKinds("dns.ManagedZoneDnsSecConfig", before)
	for _, field := range []string{"nonExistence", "defaultKeySpecs"} {
		if isOn(before) && isOn(config) && before.Has(field) && !core.Equal(config[field], before[field]) {
			return core.BadRequest("immutableField", "The field 'entity.managedZone.dnssecConfig.%s' cannot be modified while DNSSEC is on.", field)
		}
	}
	return nil
}

func (z zoneCall) updateZone() (any, error) {
	old := z.zone.Clone()
	fixed := []string{"name", "dnsName", "visibility"}
	for _, field := range fixed {
		if z.Body.Has(field) && z.Body[field] != old[field] {
			return nil, core.BadRequest("immutableField", "The field 'entity.managedZone.%s' cannot be modified.", field)
		}
	}
	if z.Method.Verb() == "update" {
		clear(z.zone)
	}
	z.zone.Merge(z.Body)
	z.zone.CopyFrom(old, append(fixed, "id", "creationTime", "nameServers")...)
	if err := z.saveZone(old); err != nil {
		return nil, err
	}
	op := object{
		"kind": "dns#operation", "id": core.NewID(), "type": "UPDATE", "status": "done", "startTime": core.UTCTime(time.Now()),
		"user": core.User(z.Params["project"]), "zoneContext": object{"oldValue": old, "newValue": z.zone},
	}
	z.Put(&core.Resource{Path: z.path + "/operations/" + op.Str("id"), Body: core.Encode(op), Maker: z.path})
	if z.Latency > 0 {
		op["status"] = "pending"
	}
	return op, nil
}

func (z zoneCall) getOperation() (any, error) {
	if r := z.Lookup(z.path + "/operations/" + z.Params["operation"]); r != nil {
		return r.Body, nil
	}
	return nil, notFound("parameters.operation", z.Params["operation"])
}

func (z zoneCall) deleteZone() (any, error) {
	if len(z.Paths(z.sets())) > 2 {
		return nil, core.BadRequest("containerNotEmpty", "The resource named '%s' cannot be deleted because it is not empty", z.zone["name"])
	}
	for _, made := range slices.Backward(z.All(core.KeyMade + z.path)) {
		z.Remove(made)
	}
	z.Remove(z.path)
	return object{}, nil
}
