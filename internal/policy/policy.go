// Package policy works on IAM policies as lists of grants, and finds the methods that read and write a resource's.
package policy

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Grant is one member's role, under a condition or none. It has the keys role, member and condition.
type Grant = fields.Object

// Grants takes a policy apart.
func Grants(policy fields.Object) (grants []Grant) {
	for _, binding := range fields.Objects(policy, "bindings") {
		for _, member := range fields.Texts(binding["members"]) {
			grants = append(grants, fields.Merge(fields.Pick(binding, "role", "condition"), Grant{"member": member}))
		}
	}
	return grants
}

// Has reports whether a grant is among others.
func Has(grants []Grant, grant Grant) bool {
	return slices.ContainsFunc(grants, func(other Grant) bool {
		return sameBinding(other, grant) && Canonical(fields.String(other, "member")) == Canonical(fields.String(grant, "member"))
	})
}

// IsDeleted reports whether a grant's member was deleted. Such a grant gives nothing, and cannot be made again.
func IsDeleted(grant Grant) bool {
	return strings.HasPrefix(fields.String(grant, "member"), "deleted:")
}

func sameBinding(a, b fields.Object) bool {
	return a["role"] == b["role"] && fields.Same(a["condition"], b["condition"])
}

// Canonical returns the one spelling of a member. Addresses compare without case, and other identities with it.
func Canonical(member string) string {
	if kind, address, found := strings.Cut(member, ":"); found && !strings.HasPrefix(kind, "principal") {
		return kind + ":" + strings.ToLower(address)
	}
	return member
}

// Without returns the grants that are not among others.
func Without(grants, others []Grant) []Grant {
	return slices.DeleteFunc(slices.Clone(grants), func(grant Grant) bool { return Has(others, grant) })
}

// With returns a copy of a policy that holds just those grants.
func With(policy fields.Object, grants []Grant) fields.Object {
	bindings := []any{}
	policy = fields.Clone(policy)
	for _, grant := range grants {
		at := slices.IndexFunc(bindings, func(binding any) bool { return sameBinding(binding.(fields.Object), grant) })
		if at < 0 {
			at, bindings = len(bindings), append(bindings, fields.Pick(grant, "role", "condition"))
		}
		binding := bindings[at].(fields.Object)
		if binding["members"] = append(fields.List(binding["members"]), grant["member"]); grant["condition"] != nil {
			policy["version"] = Version
		}
	}
	policy["bindings"] = bindings
	return policy
}
