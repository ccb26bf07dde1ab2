// Package dns emulates Cloud DNS v1.
package dns

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

// API describes Cloud DNS.
func API() core.API {
	return core.API{Name: "dns", Title: "Cloud DNS", Prefixes: []string{"dns/"}, New: func(c *core.Cloud) core.Service { return service{cloud: c} }}
}

// The behaviors of this API. docs/sandbox.md describes each.
const (
	Deduplicates            core.Behavior = "dns-deduplicates"
	RefusesRepeats          core.Behavior = "dns-refuses-repeats"
	CNAMEConflict409        core.Behavior = "cname-conflict-409"
	ZoneDescriptionRequired core.Behavior = "zone-description-required"
)

type object = core.Object

type service struct {
	core.Defaults
	cloud *core.Cloud
}

type call struct {
	*core.Cloud
	*core.Call
}

func (s service) Serve(c *core.Call) (any, error) { return (&call{s.cloud, c}).serve() }

// serve answers a call, and remembers its answer if clientOperationId is to count.
func (c *call) serve() (any, error) {
	c.Synchronous = c.Mutation && c.Method.ID != "dns.changes.create"
	useGoogleLinks(c.Body)
	id := c.Query.Get("clientOperationId")
	if id == "" || !c.Mutation || !c.Enabled(Deduplicates) && !c.Enabled(RefusesRepeats) {
		return c.serveMethod()
	}
	path := core.KeyRequest + "dns/" + c.Params["project"] + "/" + id
	if first := c.Lookup(path); first != nil && c.Enabled(Deduplicates) {
		return first.Body, nil
	} else if first != nil {
		return nil, alreadyExists("parameters.clientOperationId", id)
	}
	answer, err := c.serveMethod()
	c.Put(&core.Resource{Path: path, Body: core.Encode(answer), Maker: core.BySandbox, Time: time.Now()})
	return answer, err
}

func (c *call) serveMethod() (any, error) {
	zones := "dns/" + c.Project() + "/managedZones"
	switch c.Method.ID {
	case "dns.projects.get":
		return object{"kind": "dns#project", "id": c.Params["project"], "number": core.ProjectNumber(c.Params["project"]), "quota": object{
			"kind": "dns#quota", "rrsetAdditionsPerChange": maxChangeSets, "rrsetDeletionsPerChange": maxChangeSets,
			"totalRrdataSizePerChange": maxChangeBytes, "resourceRecordsPerRrset": maxRecords,
		}}, nil
	case "dns.managedZones.create":
		return c.createZone(zones)
	case "dns.managedZones.list":
		return c.list(zones, "managedZones", "dns#managedZonesListResponse", func(r *core.Resource) any {
			if name := c.Query.Get("dnsName"); name != "" && r.Object()["dnsName"] != name {
				return nil
			}
			return r.Body
		})
	}
	if generic.IsPolicyMethod(c.Method) {
		if r := c.Lookup(zones + "/" + c.Params["managedZonesId"]); r != nil {
			return generic.ServePolicy(c.Cloud, c.Call, r.Path, nil)
		}
		return nil, notFound("parameters.managedZone", c.Params["managedZonesId"])
	}
	if generic.Serves(c.Method) {
		setKinds(c.Method.Request, c.Body)
		return generic.Serve(c.Cloud, c.Call)
	}
	if c.Method.Resource() == "policies" {
		return c.servePolicy()
	}
	serve := zoneMethods[strings.TrimPrefix(c.Method.ID, "dns.")]
	if serve == nil {
		return nil, core.Unimplemented(c.Method.ID)
	}
	name := c.Params["managedZone"]
	r := cmp.Or(c.Lookup(zones+"/"+name), c.Lookup(c.First(core.KeyID+name)))
	if r == nil || r.Parent != zones {
		return nil, notFound("parameters.managedZone", name)
	}
	return serve(zoneCall{c, r.Path, r.Object()})
}

const pageSize = 1000

// list pages through what is under a key. show may give nil to leave a resource out.
func (c *call) list(key, field, kindName string, show func(*core.Resource) any) (any, error) {
	p, err := c.Pager(pageSize, false)
	if err != nil {
		return nil, err
	}
	items := []any{}
	for r := range c.Under(key, p.After) {
		if item := show(r); item != nil {
			if !p.Add(r.Path) {
				break
			}
			items = append(items, item)
		}
	}
	return p.Finish(object{"kind": kindName, field: items}), nil
}

func invalid(field string, value any) error {
	return core.BadRequest("invalid", "Invalid value for '%s': '%v'", field, value)
}

func notFound(field, name string) error {
	return core.Errorf(http.StatusNotFound, "notFound", "The '%s' resource named '%s' does not exist.", field, name)
}

func alreadyExists(field, name string) error {
	return core.Errorf(http.StatusConflict, "alreadyExists", "The resource '%s' named '%s' already exists", field, name)
}

// setKinds gives an object, and every object within it, the kind that Cloud DNS answers with.
func setKinds(schema string, o object) {
	fields := apispec.Fields(schema)
	if _, hasKind := fields["kind"]; hasKind && o != nil {
		name := strings.TrimPrefix(schema, "dns.")
		o["kind"] = "dns#" + strings.ToLower(name[:1]) + name[1:]
	}
	for name, value := range o {
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		for _, item := range items {
			setKinds(strings.TrimPrefix(fields[name].Type, "[]"), core.AsObject(item))
		}
	}
}

func required(field string) error {
	return core.BadRequest("required", "The '%s' parameter is required but was missing.", field)
}

// useGoogleLinks rewrites the network URLs that name the sandbox. The Terraform provider builds them from its endpoint,
// and knows only HTTPS ones when it reads them back.
func useGoogleLinks(v any) {
	items, _ := v.([]any)
	o := core.AsObject(v)
	if _, path, ok := strings.Cut(o.Str("networkUrl"), "/compute/"); ok && strings.HasPrefix(o.Str("networkUrl"), "http://") {
		o["networkUrl"] = "https://www.googleapis.com/compute/" + path
	}
	for _, member := range slices.Concat(items, slices.Collect(maps.Values(o))) {
		useGoogleLinks(member)
	}
}
