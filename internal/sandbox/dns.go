package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/miekg/dns"
)

const dnsPageSize = 1000

func dnsInvalid(field string, value any) error {
	return badRequest("invalid", "Invalid value for '%s': '%v'", field, value)
}

func dnsNotFound(field, name string) error {
	return refusal(http.StatusNotFound, "notFound", "The '%s' resource named '%s' does not exist.", field, name)
}

func dnsExists(field, name string) error {
	return refusal(http.StatusConflict, "alreadyExists", "The resource '%s' named '%s' already exists", field, name)
}

// dns serves a call to Cloud DNS, and remembers its answer if clientOperationId is to count.
func (c *call) dns() (any, error) {
	c.blocks = c.mutation && c.method.ID != "dns.changes.create"
	id := c.query.Get("clientOperationId")
	if id == "" || !c.mutation || !c.behaviors[DNSDeduplicates] && !c.behaviors[DNSRefusesRepeats] {
		return c.dnsMethod()
	}
	path := keyRequest + "dns/" + c.params["project"] + "/" + id
	if first := c.items[path]; first != nil && c.behaviors[DNSDeduplicates] {
		return first.Body, nil
	} else if first != nil {
		return nil, dnsExists("parameters.clientOperationId", id)
	}
	answer, err := c.dnsMethod()
	c.put(&resource{Path: path, Body: encode(answer), Maker: bySandbox, Time: time.Now()})
	return answer, err
}

func (c *call) dnsMethod() (any, error) {
	zones := "dns/" + c.params["project"] + "/managedZones"
	switch c.method.ID {
	case "dns.projects.get":
		return object{"kind": "dns#project", "id": c.params["project"], "number": projectNumber(c.params["project"]), "quota": object{
			"kind": "dns#quota", "rrsetAdditionsPerChange": maxChangeSets, "rrsetDeletionsPerChange": maxChangeSets,
			"totalRrdataSizePerChange": maxChangeBytes, "resourceRecordsPerRrset": maxRecords,
		}}, nil
	case "dns.managedZones.create":
		return c.createZone(zones)
	case "dns.managedZones.list":
		return c.dnsList(zones, "managedZones", "dns#managedZonesListResponse", func(r *resource) any {
			if name := c.query.Get("dnsName"); name != "" && r.object()["dnsName"] != name {
				return nil
			}
			return r.Body
		})
	}
	serve := zoneMethods[strings.TrimPrefix(c.method.ID, "dns.")]
	if serve == nil {
		return nil, unimplemented(c.method.ID)
	}
	name := c.params["managedZone"]
	r := cmp.Or(c.items[zones+"/"+name], c.items[c.first(keyID+name)])
	if r == nil || r.Parent != zones {
		return nil, dnsNotFound("parameters.managedZone", name)
	}
	return serve(zoneCall{c, r.Path, r.object()})
}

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

// dnsList pages through what is under a key. show may give nil to leave a resource out.
func (c *call) dnsList(key, field, kindName string, show func(*resource) any) (any, error) {
	p, err := c.pager(dnsPageSize)
	if err != nil {
		return nil, err
	}
	items := []any{}
	for r := range c.under(key, p.after) {
		if item := show(r); item != nil {
			if !p.admit(r.Path) {
				break
			}
			items = append(items, item)
		}
	}
	return p.finish(object{"kind": kindName, field: items}), nil
}

func isFullName(name string) bool {
	_, ok := dns.IsDomainName(name)
	return ok && strings.HasSuffix(name, ".") && !strings.ContainsAny(name, " \t\r\n@;()\"")
}

func (c *call) createZone(zones string) (any, error) {
	b, name := c.body, c.body.str("name")
	switch {
	case !namePattern.MatchString(name):
		return nil, dnsInvalid("entity.managedZone.name", name)
	case !isFullName(b.str("dnsName")) || strings.Contains(b.str("dnsName"), "*"):
		return nil, dnsInvalid("entity.managedZone.dnsName", b.str("dnsName"))
	case c.items[zones+"/"+name] != nil:
		return nil, dnsExists("entity.managedZone", name)
	}
	servers := []any{"ns-gcp-private.googledomains.com."}
	if b["visibility"] != "private" {
		servers = nil
		for i := range 4 {
			servers = append(servers, fmt.Sprintf("ns-cloud-a%d.googledomains.com.", i+1))
		}
	}
	b.merge(object{"id": newID(), "creationTime": utcTime(time.Now()), "nameServers": servers, "dnsName": strings.ToLower(b.str("dnsName"))})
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
	b.prune()
	b.fill(object{"kind": "dns#managedZone", "description": "", "visibility": "public", "cloudLoggingConfig": object{"kind": "dns#managedZoneCloudLoggingConfig"}})
	if len(b.obj("privateVisibilityConfig")) == 0 {
		delete(b, "privateVisibilityConfig")
	}
	switch description := b.str("description"); {
	case description == "" && z.behaviors[ZoneDescriptionRequired]:
		return badRequest("required", "The 'entity.managedZone.description' parameter is required but was missing.")
	case len(description) > 1024:
		return dnsInvalid("entity.managedZone.description", description)
	case b.has("privateVisibilityConfig") && b["visibility"] != "private":
		return dnsInvalid("entity.managedZone.visibility", b["visibility"])
	}
	for _, network := range b.objects("privateVisibilityConfig.networks") {
		url := network.str("networkUrl")
		path, _ := referencePath(z.params["project"], url)
		known := slices.ContainsFunc(old.objects("privateVisibilityConfig.networks"), func(n object) bool { return n["networkUrl"] == url })
		if !known && (!strings.HasPrefix(url, "https://") || collectionOf(path) != "networks" || z.find(path) == nil) {
			return dnsInvalid("entity.managedZone.privateVisibilityConfig.networks.networkUrl", url)
		}
		network["kind"] = "dns#managedZonePrivateVisibilityConfigNetwork"
		b.obj("privateVisibilityConfig")["kind"] = "dns#managedZonePrivateVisibilityConfig"
	}
	z.put(&resource{Path: z.path, Parent: strings.TrimSuffix(z.path, "/"+b.str("name")), Body: encode(b), Claims: []string{keyID + b.str("id")}})
	return checkLabels(b.obj("labels"))
}

func (z zoneCall) updateZone() (any, error) {
	old := z.zone.clone()
	fixed := []string{"name", "dnsName", "visibility"}
	for _, field := range fixed {
		if z.body.has(field) && z.body[field] != old[field] {
			return nil, badRequest("immutableField", "The field 'entity.managedZone.%s' cannot be modified.", field)
		}
	}
	if z.method.Verb() == "update" {
		clear(z.zone)
	}
	z.zone.merge(z.body)
	z.zone.take(old, append(fixed, "id", "creationTime", "nameServers")...)
	if err := z.saveZone(old); err != nil {
		return nil, err
	}
	op := object{
		"kind": "dns#operation", "id": newID(), "type": "UPDATE", "status": "done", "startTime": utcTime(time.Now()),
		"user": sandboxUser(z.params["project"]), "zoneContext": object{"oldValue": old, "newValue": z.zone},
	}
	z.put(&resource{Path: z.path + "/operations/" + op.str("id"), Body: encode(op), Maker: z.path})
	if z.latency > 0 {
		op["status"] = "pending"
	}
	return op, nil
}

func (z zoneCall) getOperation() (any, error) {
	if r := z.items[z.path+"/operations/"+z.params["operation"]]; r != nil {
		return r.Body, nil
	}
	return nil, dnsNotFound("parameters.operation", z.params["operation"])
}

func (z zoneCall) deleteZone() (any, error) {
	if len(z.index[z.sets()]) > 2 {
		return nil, badRequest("containerNotEmpty", "The resource named '%s' cannot be deleted because it is not empty", z.zone["name"])
	}
	for _, made := range slices.Backward(z.all(keyMade + z.path)) {
		z.remove(made)
	}
	z.remove(z.path)
	return object{}, nil
}
