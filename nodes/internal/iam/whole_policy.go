package iam

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/policy"
)

// WholePolicy returns a type that makes the input policy the whole policy of a resource, and never undoes that.
// The resource is one of the node type holder.
func WholePolicy(module, holder string, resource func(*lifecycle.Spec) gcp.Ref) *lifecycle.Type {
	return &lifecycle.Type{
		Module: module, Aliases: map[string]string{module + ".set_policy": "create"}, Kind: lifecycle.Kind{Conventions: gce.Resources},
		Finish: storePolicy(resource),
		Import: []importer.Kind{{NodeType: holder + "Policy", PolicyOf: holder, Model: compute.Policy{}, Describe: importer.DescribePolicy}},
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			s.AddEntryTo(generic.Publicly(s, resource(s))+policy.Suffix, generic.Fields(object{"grants": generic.Kept{Value: bindingsIn(s, "policy")}}))
			return nil
		},
		Entry: &lifecycle.Effect{
			Field: "policy", Holders: policies, Whole: true,
			Holds: func(holder, entry object) bool {
				missing, extra := contrast(holder, entry)
				return holder != nil && len(missing)+len(slices.DeleteFunc(extra, policy.IsDeleted)) == 0
			},
			Add: func(b lifecycle.Binding) []gcp.Request {
				missing, extra := contrast(b.Live, b.Entry)
				return change(b.Ref, missing, extra)
			},
			Note: func(_ *lifecycle.Spec, holder, entry object) string {
				var losses []string
				_, extra := contrast(holder, entry)
				for _, grant := range extra {
					losses = append(losses, fmt.Sprint(grant["member"], " loses ", grant["role"]))
				}
				return strings.Join(losses, "; ")
			},
		},
	}
}

func contrast(holder, entry object) (missing, extra []policy.Grant) {
	wanted, present := fields.Objects(entry, "grants"), policy.Grants(holder)
	return policy.Without(wanted, present), policy.Without(present, wanted)
}
