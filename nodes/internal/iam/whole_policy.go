package iam

import (
	"fmt"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/policy"
)

// WholePolicy returns a type that makes the input policy the whole policy of a resource, and never undoes that.
func WholePolicy(module string, resource func(*lifecycle.Spec) gcp.Ref) *lifecycle.Type {
	return &lifecycle.Type{
		Module: module, Aliases: map[string]string{module + ".set_policy": "create"}, Kind: lifecycle.Kind{Conventions: gce.Resources},
		Finish: storePolicy(resource),
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			s.AddEntryTo(generic.Publicly(s, resource(s))+policy.Suffix, generic.Fields(object{"grants": generic.Kept{Value: bindingsIn(s, "policy")}}))
			return nil
		},
		Entry: &lifecycle.Effect{
			Field: "policy", Holders: policies,
			Holds: func(holder, entry object) bool {
				missing, extra := contrast(holder, entry)
				return holder != nil && len(missing)+len(extra) == 0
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
