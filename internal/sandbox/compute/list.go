package compute

import (
	"iter"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const pageSize = 500

// A source yields the resources of one collection in order, starting after the given path.
type source func(t target, after string) iter.Seq[*resource]

func (c *cloud) resourcesIn(t target, after string) iter.Seq[*resource] {
	if t.collection == "images" && isImageProject(t.project) {
		return sliceSource(c.publicImages)(t, after)
	}
	return c.Under(t.parent(), after)
}

func sliceSource(all func(target) []*resource) source {
	return func(t target, after string) iter.Seq[*resource] {
		resources := slices.DeleteFunc(all(t), func(r *resource) bool { return r.Path <= after })
		slices.SortFunc(resources, func(a, b *resource) int { return strings.Compare(a.Path, b.Path) })
		return slices.Values(resources)
	}
}

// list serves list and aggregatedList.
func (c *call) list(t target, kindName string, from source) (any, error) {
	keep, err := parseFilter(c.Query.Get("filter"))
	if err != nil {
		return nil, err
	}
	if order := c.Query.Get("orderBy"); order != "" && order != "name" {
		return nil, core.Unimplemented("orderBy=" + order)
	}
	p, err := c.Pager(pageSize, true)
	if err != nil {
		return nil, err
	}
	page := func(t target) (items []any) {
		for r := range from(t, p.After) {
			if !keep(&candidate{cloud: c.cloud, resource: r}) {
				continue
			}
			if !p.Add(r.Path) {
				break
			}
			items = append(items, c.view(r))
		}
		return items
	}
	answer := object{"kind": "compute#" + kindName + "List", "id": t.parent(), "selfLink": link(t.parent())}
	if t.scope != "aggregated" {
		if items := page(t); items != nil {
			answer["items"] = items
		}
		return p.Finish(answer), nil
	}
	scopes := object{}
	for _, t.scope = range allScopes() {
		if items := page(t); items != nil {
			scopes[t.scope] = object{t.collection: items}
		} else {
			scopes[t.scope] = object{"warning": object{
				"code": "NO_RESULTS_ON_PAGE", "message": "No results for the scope '" + t.scope + "'.",
				"data": []any{object{"key": "scope", "value": t.scope}},
			}}
		}
	}
	answer["kind"], answer["items"] = "compute#"+kindName+"AggregatedList", scopes
	return p.Finish(answer), nil
}
