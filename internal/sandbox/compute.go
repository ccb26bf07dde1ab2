package sandbox

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// target reads what a Compute call is aimed at.
func (c *call) target() target {
	t := target{project: c.params["project"], scope: "global", collection: c.method.Resource()}
	switch {
	case c.method.Verb() == "aggregatedList":
		t.scope = "aggregated"
	case c.params["zone"] != "":
		t.scope = "zones/" + c.params["zone"]
	case c.params["region"] != "":
		t.scope = "regions/" + c.params["region"]
	}
	for _, prefix := range []string{"global", "region", "zone"} {
		if rest, ok := strings.CutPrefix(t.collection, prefix); ok && len(rest) > 1 {
			t.collection = strings.ToLower(rest[:1]) + rest[1:]
			break
		}
	}
	for param, value := range c.params {
		if param != "project" && param != "zone" && param != "region" {
			t.name = value
		}
	}
	if t.collection == "autoscalers" && (c.method.Verb() == "patch" || c.method.Verb() == "update") {
		t.name = cmp.Or(c.query.Get("autoscaler"), c.body.str("name"))
	}
	return t
}

func (c *call) compute() (any, error) {
	t, verb := c.target(), c.method.Verb()
	if err := checkScope(t); err != nil {
		return nil, err
	}
	if t.collection == "operations" {
		return c.operations(t)
	}
	k := kinds[t.collection]
	if k == nil || slices.Contains(lackedResources, c.method.Resource()) {
		return c.catalogue(t)
	}
	if t.name != "" && !namePattern.MatchString(t.name) && strings.Trim(t.name, "0123456789") != "" {
		return nil, checkName(k.name, t.name)
	}
	switch {
	case verb == "list", verb == "aggregatedList":
		return c.list(t, k.name, c.resourcesIn)
	case verb == "get":
		return c.get(t.path())
	case verb == "getFromFamily":
		return c.get(t.parent() + "/family/" + t.name)
	case k.reads[verb] != nil:
		d, err := c.open(t.path())
		if err != nil {
			return nil, err
		}
		return k.reads[verb](c, d)
	case verb != "insert" && verb != "delete" && k.action(verb) == nil:
		return nil, unimplemented(c.method.ID)
	case isImageProject(t.project):
		return nil, refusal(http.StatusForbidden, "forbidden", "Required '%s' permission for 'projects/%s'", c.method.ID, t.project)
	}
	return c.mutate(t)
}

func (c *call) get(path string) (any, error) {
	if r := c.find(path); r != nil && !c.hidden(r) {
		return c.view(r), nil
	}
	return nil, notFound(path)
}

func (c *cloud) hidden(r *resource) bool { return c.behaviors[HideUnfinished] && c.making(r.Path) }
