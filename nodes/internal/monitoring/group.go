package monitoring

import (
	"cmp"
	"context"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// earlierKey holds, in an open insert, the names of the groups that were like it before.
const earlierKey = "earlier"

func group() *lifecycle.Type {
	const module, table = "monitoring.stackdriver_group", "monitoring/v3/projects.groups"
	return generic.Typed{
		Type: lifecycle.Type{
			Module: module, Aliases: map[string]string{module + ".update": "create"},
			Import: []importer.Kind{{NodeType: "StackDriverGroup", API: table, Describe: func(d *importer.Describer) {
				d.Copy("display_name", "displayName")
				d.Copy("parent_name", "parentName")
				d.Copy("filter_name", "filter")
				d.Copy("is_cluster", "isCluster")
			}}},
		},
		Table: table, Parent: projectOf, Name: standIn, Names: generic.WholeName,
		Fields: func(s *lifecycle.Spec, ref gcp.Ref) object {
			s.RequireUnlessSet("filter_name", "filter")
			s.Exclude(ref.Siblings())
			return object{
				"displayName": cmp.Or(s.Text("display_name"), s.Node.Name), "parentName": s.Text("parent_name"),
				"filter": s.Text("filter_name"), "isCluster": s.Bool("is_cluster", false),
			}
		},
		// A group has no room for a mark, so after a crash ours is the one that is like it and was not there before.
		Adapt: func(api *generic.API, conventions *mutation.Conventions) {
			api.Recognise = func(open *mutation.Record, live object) bool {
				return fields.Satisfies(live, open.Applied.Body) && !slices.Contains(fields.List(open.Resolved[earlierKey]), live["name"])
			}
			*conventions = api.Conventions()
			conventions.API = groupAPI{*api}
		},
		Tune: func(_ *lifecycle.Spec, api generic.API, kind *lifecycle.Kind) {
			kind.CreateFirst = true // GCP does not delete one that has subgroups
			kind.Resolve = func(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, ref gcp.Ref, body object) (object, error) {
				if s.Planning() {
					return nil, nil
				}
				all, err := cloud.List(ctx, api.ListPath(ref, nil))
				var earlier []any
				for _, live := range all {
					if fields.Satisfies(live, body) {
						earlier = append(earlier, live["name"])
					}
				}
				return object{earlierKey: earlier}, err
			}
		},
	}.Build()
}

type groupAPI struct{ generic.API }

func (a groupAPI) Insert(ref gcp.Ref, body object) gcp.Request {
	return a.API.Insert(ref, fields.Without(body, earlierKey))
}
