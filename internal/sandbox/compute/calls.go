package compute

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

// targetOf reads what a Compute call refers to.
func targetOf(c *core.Call) target {
	t := target{project: c.Params["project"], scope: "global", collection: c.Method.Resource()}
	switch {
	case c.Method.Verb() == "aggregatedList":
		t.scope = "aggregated"
	case c.Params["zone"] != "":
		t.scope = "zones/" + c.Params["zone"]
	case c.Params["region"] != "":
		t.scope = "regions/" + c.Params["region"]
	}
	for _, prefix := range []string{"global", "region", "zone"} {
		if rest, ok := strings.CutPrefix(t.collection, prefix); ok && len(rest) > 1 {
			t.collection = strings.ToLower(rest[:1]) + rest[1:]
			break
		}
	}
	for param, value := range c.Params {
		if param != "project" && param != "zone" && param != "region" {
			t.name = value
		}
	}
	if t.collection == "autoscalers" && (c.Method.Verb() == "patch" || c.Method.Verb() == "update") {
		t.name = cmp.Or(c.Query.Get("autoscaler"), c.Body.Str("name"))
	}
	return t
}

func (c *call) serve() (any, error) {
	t, verb := targetOf(c.Call), c.Method.Verb()
	if err := checkScope(t); err != nil {
		return nil, err
	}
	if t.collection == "operations" {
		return c.operations(t)
	}
	if t.collection == "projects" {
		return c.serveProject(t)
	}
	k := kinds[t.collection]
	if k == nil || verb == "listAvailableFeatures" || slices.Contains(unsupportedResources, c.Method.Resource()) {
		return c.serveCatalogue(t)
	}
	if t.name != "" && !core.NamePattern.MatchString(t.name) && strings.Trim(t.name, "0123456789") != "" {
		return nil, checkName(k.name, t.name)
	}
	switch {
	case verb == "list", verb == "aggregatedList":
		return c.list(t, k.name, c.resourcesIn)
	case verb == "get":
		return c.get(t.path())
	case verb == "getFromFamily":
		return c.get(t.parent() + "/family/" + t.name)
	case generic.IsPolicyMethod(c.Method):
		r := c.find(t.path())
		if r == nil {
			return nil, core.NotFound(t.path())
		}
		return generic.ServePolicy(c.Cloud, c.Call, r.Path, nil)
	case k.reads[verb] != nil:
		p, err := c.open(t.path())
		if err != nil {
			return nil, err
		}
		return k.reads[verb](c, p)
	case verb != "insert" && verb != "delete" && k.action(verb) == nil:
		return nil, core.Unimplemented(c.Method.ID)
	case isImageProject(t.project):
		return nil, c.forbidden(t.project)
	case c.Beta && verb == "patch" && t.collection == "backendServices":
		// The Cloudify plugin sends no fingerprint there, and works on GCP. Nothing shows that v1 allows it.
		c.Body.Fill(object{"fingerprint": c.read(t.path())["fingerprint"]})
	}
	return c.mutate(t)
}

func (c *call) forbidden(project string) error {
	return core.Errorf(http.StatusForbidden, "forbidden", "Required '%s' permission for 'projects/%s'", c.Method.ID, project)
}

func (c *call) get(path string) (any, error) {
	if r := c.find(path); r != nil && !c.Hidden(r) {
		return c.view(r), nil
	}
	return nil, core.NotFound(path)
}

// view gives a resource as clients see it, with the fields that depend on other resources or on the time.
func (c *cloud) view(r *resource) any {
	k := kindOf(r)
	if k == nil || k.view == nil && (k.creatingStatus == "" || !c.Creating(r.Path)) {
		return r.Body
	}
	body := r.Object()
	if k.view != nil {
		k.view(c, r, body)
	}
	if k.creatingStatus != "" && c.Creating(r.Path) {
		body["status"] = k.creatingStatus
	}
	return body
}

var pacific = time.FixedZone("", -8*60*60)

func timestamp(t time.Time) string { return t.In(pacific).Format("2006-01-02T15:04:05.000-07:00") }
