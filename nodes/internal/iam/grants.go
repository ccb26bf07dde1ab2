package iam

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/internal/policy"
)

// policies are the conventions of what holds grants.
var policies = &mutation.Conventions{Name: "iam.policy", API: gce.API{}, Ownership: mutation.ByAbsence{}}

// Grants is the [lifecycle.Type.Entry] of a node that calls [Grant].
var Grants = &lifecycle.Effect{
	Field: "grant", Holders: policies, Shared: true,
	Holds:  func(holder, grant object) bool { return policy.Has(policy.Grants(holder), grant) },
	Add:    func(b lifecycle.Binding) []gcp.Request { return change(b.Ref, []policy.Grant{b.Entry}, remains(b)) },
	Remove: func(b lifecycle.Binding) []gcp.Request { return change(b.Ref, nil, []policy.Grant{b.Entry}) },
}

// remains returns what became of our grant when its account was deleted.
func remains(b lifecycle.Binding) []policy.Grant {
	return slices.DeleteFunc(policy.Grants(b.Live), func(grant policy.Grant) bool {
		former, _, wasDeleted := strings.Cut(strings.TrimPrefix(fields.String(grant, "member"), "deleted:"), "?uid=")
		return !b.Again || !wasDeleted || !policy.Has([]policy.Grant{b.Entry}, fields.Merge(grant, object{"member": former}))
	})
}

func change(holder gcp.Ref, add, remove []policy.Grant) []gcp.Request {
	return []gcp.Request{{Method: http.MethodPost, Path: string(holder), Body: generic.Fields(object{"add": add, "remove": remove})}}
}

// Grant gives a member a role on a resource, for as long as the node asks for that. The condition may be nil.
func Grant(s *lifecycle.Spec, resource gcp.Ref, role, member string, condition object) {
	// A new account of the same name inherits nothing.
	if email, isAccount := strings.CutPrefix(member, accountPrefix); isAccount {
		s.NeedRef(accountRef(s, email))
	}
	s.AddEntryTo(resource+policy.Suffix, generic.Fields(object{"on": resource.Relative(), "role": role, "member": member, "condition": condition}))
}

var (
	validRole   = lazy.Compile(`^((projects|organizations)/[^/]+/)?roles/[\w.]+$`)
	validMember = lazy.Compile(`^(allUsers|allAuthenticatedUsers|[a-z]\w*:\S+)$`)
)

// roleIn reads a role's whole name.
func roleIn(s *lifecycle.Spec, input string) string {
	role := s.Text(input)
	if s.Require(input); role != "" && !validRole.MatchString(role) {
		s.Errorf(input, "%q is not a role, which looks like roles/storage.objectViewer or projects/PROJECT/roles/NAME", role)
	}
	return role
}

// membersIn reads a list of members. One may also be written as a map, such as {user: ann@example.com}.
func membersIn(s *lifecycle.Spec, input string) (members []string) {
	for _, item := range fields.List(s.Value(input)) {
		texts := []string{fields.Text(item)}
		if byKind, isMap := item.(object); isMap {
			texts = nil
			for _, kind := range fields.Keys(byKind) {
				address := fields.Text(byKind[kind])
				texts = append(texts, s.Derived(address, kind+":"+strings.TrimPrefix(address, kind+":")))
			}
		}
		for _, member := range texts {
			if fields.Known(member) && !validMember.MatchString(member) {
				s.Errorf(input, "%q is not a member; start it with user:, group:, serviceAccount: or domain:, or use a ServiceAccount's attribute member", member)
			}
			members = append(members, s.Derived(member, policy.Canonical(member)))
		}
	}
	return members
}

// conditionIn reads a condition, or returns nil.
func conditionIn(s *lifecycle.Spec, input string) object {
	if !s.Has(input) {
		return nil
	}
	condition := s.Conform(input, s.Map(input), compute.Expr{})
	s.Require(input+".title", input+".expression")
	return generic.Fields(condition) // with an empty description it is the same one, and must not count as another grant
}

// bindingsIn reads the grants of an input that holds a policy.
func bindingsIn(s *lifecycle.Spec, input string) (grants []policy.Grant) {
	warnOfOthers(s, input, "bindings", "version", "etag")
	for _, binding := range s.Items(input + ".bindings") {
		warnOfOthers(s, binding, "role", "members", "condition")
		role, condition := roleIn(s, binding+".role"), conditionIn(s, binding+".condition")
		for _, member := range membersIn(s, binding+".members") {
			grants = append(grants, generic.Fields(object{"role": role, "member": member, "condition": condition}))
		}
	}
	return grants
}

// warnOfOthers names the other keys of a map, since a misspelt one would grant more, or less, than was meant.
func warnOfOthers(s *lifecycle.Spec, input string, keys ...string) {
	for _, key := range fields.Keys(fields.Without(s.Map(input), keys...)) {
		s.Warnf(input, "%s is not used; the keys are %s", key, strings.Join(keys, ", "))
	}
}

// storePolicy keeps the policy of a resource as the node's runtime properties.
func storePolicy(resource func(*lifecycle.Spec) gcp.Ref) lifecycle.Task {
	return func(ctx context.Context, r *lifecycle.Run) error {
		cloud, err := r.Cloud()
		if err != nil {
			return err
		}
		live, err := cloud.Get(ctx, resource(r.Spec)+policy.Suffix)
		r.SetAttributes(live)
		return err
	}
}
