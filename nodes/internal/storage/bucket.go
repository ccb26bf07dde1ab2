package storage

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

func bucket() *lifecycle.Type {
	named := generic.Named(`[a-z0-9][-a-z0-9_.]{1,220}[a-z0-9]`, "3 or more small letters, digits and -_., and a letter or digit at each end", defaultName)
	return generic.Typed{
		Type: lifecycle.Type{Module: "storage.bucket"}, Table: buckets, Precious: true, Fixed: "location hierarchicalNamespace customPlacementConfig",
		Name: func(s *lifecycle.Spec, given string) string { return named(s, strings.TrimPrefix(given, scheme)) },
		Fields: func(s *lifecycle.Spec, _ gcp.Ref) object {
			s.Bool("force_destroy", false)
			return object{
				"location": strings.ToUpper(locationOf(s)), "storageClass": strings.ToUpper(s.Text("storage_class")), "labels": s.StringMap("labels"),
				"versioning.enabled": generic.Kept{Value: s.Bool("versioning", false)},
				uniformAccess:        generic.Kept{Value: s.Bool("uniform_access", true)},
			}
		},
		Names: func(ref gcp.Ref) object { return object{"name": ref.Name(), "url": scheme + ref.Name()} },
		Adapt: func(_ *generic.API, conventions *mutation.Conventions) { conventions.Hidden = true },
		Tune: func(s *lifecycle.Spec, api generic.API, kind *lifecycle.Kind) {
			kind.API, kind.Spare, kind.ReviewDeletion = bucketAPI{api, s}, empty, unlessEmptied
			kind.Updates[0].Send = func(e lifecycle.Edit) []gcp.Request {
				e.Live, e.Next = fields.Without(e.Live, olderTwin), fields.Without(e.Next, olderTwin)
				return api.Update(e)
			}
		},
	}.Build()
}

// olderTwin repeats uniformAccess, and would contradict a change of it.
const uniformAccess, olderTwin = "iamConfiguration.uniformBucketLevelAccess.enabled", "iamConfiguration.bucketPolicyOnly"

// defaultName has the project in it, since all of GCP shares the names.
func defaultName(s *lifecycle.Spec) string {
	const longest = 63
	name := lifecycle.Sanitize(s.Config.Project().Project()) + "-" + generic.ByInstance(s)
	return strings.TrimLeft(name[max(0, len(name)-longest):], "-")
}

func locationOf(s *lifecycle.Spec) string {
	if location := s.Text("location"); location != "" {
		return location
	} else if gce.DefaultZone(s)+s.Config.Get("region")+s.Config.Default("region", gcp.Ref.Region) == "" {
		return "US"
	}
	return gce.Region(s).Region()
}

// bucketAPI names the project, which a bucket's own path lacks.
type bucketAPI struct {
	generic.API
	spec *lifecycle.Spec
}

func (a bucketAPI) Insert(ref gcp.Ref, body object) gcp.Request {
	a.Parameters = object{"project": a.spec.Config.Project().Project()}
	return a.API.Insert(ref, body)
}
