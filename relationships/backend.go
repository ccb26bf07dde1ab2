package relationships

import (
	"net/http"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// backend puts a group among the backends of a global or regional service.
func backend(establish, unlink string) *lifecycle.Effect {
	return &lifecycle.Effect{
		Establish: establish, Unlink: unlink,
		Field: "backend", EndsWithSource: true,
		Bind: func(s *lifecycle.Spec) (gcp.Ref, object) {
			group := gce.GroupOf(s.Text("group_self_url"))
			if collection := group.Collection(); fields.Known(string(group)) && !strings.HasSuffix(collection, "Groups") {
				s.Errorf("", "%s is not a group; a backend is an InstanceGroup, a ManagedInstanceGroup or a NetworkEndpointGroup", s.Target().Name)
			}
			scope := gce.Global
			if establish == gce.AddRegionBackend {
				scope = gce.Region
			}
			return gce.Locate(s, "backend_service_name", "backendServices", func() gcp.Ref { return scope(s) }), object{"group": group.URL()}
		},
		Holds: func(service, entry object) bool {
			return gce.Rules.Find(service, "backends", "group", fields.String(entry, "group")) != nil
		},
		Add: func(b lifecycle.Binding) []gcp.Request {
			added := gce.Backend(gcp.ParseRef(fields.String(b.Entry, "group")), b.Ref, b.Live)
			return setBackends(b, append(fields.List(b.Live["backends"]), added))
		},
		Remove: func(b lifecycle.Binding) []gcp.Request {
			return setBackends(b, slices.DeleteFunc(fields.List(b.Live["backends"]), func(backend any) bool { return gce.Rules.Satisfies(backend, b.Entry) }))
		},
	}
}

func setBackends(b lifecycle.Binding, backends []any) []gcp.Request {
	body := object{"backends": append([]any{}, backends...), "fingerprint": b.Live["fingerprint"]} // never null
	return []gcp.Request{{Method: http.MethodPatch, Path: string(b.Ref), Body: body}}
}
