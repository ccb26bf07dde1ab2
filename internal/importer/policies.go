package importer

import (
	"context"
	"fmt"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/policy"
)

// notOursToGrant matches deleted members, which no grant can name again, and Google's agents, whose grants Google makes.
var notOursToGrant = lazy.Compile(`^deleted:|^serviceAccount:(service-([a-z]+-)?\d+@|\d+@cloudservices\.)`)

// readGrants adds each binding of the policy of the parent or the project, named after its role.
func (s *Survey) readGrants(ctx context.Context, k *Kind) error {
	on := s.scope().Container()
	resource := gcp.Ref("//cloudresourcemanager.googleapis.com/" + on)
	live, err := s.client.Get(ctx, resource+policy.Suffix)
	if err != nil {
		return fmt.Errorf("read the grants on %s: %w", on, err)
	}
	for _, binding := range fields.Objects(live, "bindings") {
		name, members := path.Base(fields.String(binding, "role")), slices.DeleteFunc(fields.Texts(binding["members"]), notOursToGrant.MatchString)
		if binding["members"] = fields.FromTexts(members); len(members) > 0 {
			s.add(k, resource.Child("bindings", name), object{"name": name, "binding": binding})
		}
	}
	if s.Query.Own {
		s.warnings = append(s.warnings, "the grants stay external, since others may rely on them")
	}
	return nil
}

// readPolicies adds the policy of each selected object of the kind's [Kind.PolicyOf], if it grants anything.
func (s *Survey) readPolicies(ctx context.Context, k *Kind) error {
	const mostAtOnce = 32
	holders := slices.DeleteFunc(slices.Clone(s.Nodes), func(n *Node) bool { return !n.Selected || n.kind.NodeType != k.PolicyOf })
	policies, failures := make([]object, len(holders)), make([]error, len(holders))
	var reading errgroup.Group
	reading.SetLimit(mostAtOnce)
	for i, holder := range holders {
		reading.Go(func() error {
			policies[i], failures[i] = s.client.Get(ctx, holder.Ref+policy.Suffix)
			if failures[i] != nil && gcp.Answered(failures[i]) == nil {
				return fmt.Errorf("read the policy of %s: %w", holder.Ref, failures[i])
			}
			return nil
		})
	}
	if err := reading.Wait(); err != nil {
		return err
	}
	// A role that lists the objects may not show their policies.
	if failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil }); len(failures) > 0 {
		s.warnings = append(s.warnings, fmt.Sprintf("the policies of %d of the %s are left out: %v", len(failures), holders[0].kind.plural(), failures[0]))
	}
	for i, holder := range holders {
		if len(liveGrants(policies[i])) > 0 {
			s.add(k, holder.Ref+policy.Suffix, policies[i]).Selected = true
		}
	}
	return nil
}

func liveGrants(of object) []policy.Grant {
	return slices.DeleteFunc(policy.Grants(of), policy.IsDeleted)
}

// DescribePolicy is the [Kind.Describe] of a whole policy. The relationship says whose it is.
func DescribePolicy(d *Describer) {
	holder, _, _ := d.Ref.Split()
	d.Properties, d.Want = object{"policy": fields.Pick(policy.With(nil, liveGrants(d.Live)), "bindings")}, nil
	d.Relate(containedIn, d.ByRef[holder])
	if d.Query.Own {
		d.warnOnce("a " + d.kind.NodeType + " is the whole policy, so an install takes away what others grant later; remove the node to let them")
	}
}

// DescribeGrants is the [Kind.Describe] of a binding.
func DescribeGrants(d *Describer) {
	d.Properties, d.external = object{"policy": object{"bindings": []any{d.Live["binding"]}}}, true
	d.Set("resource", d.scope().Parent)
}
