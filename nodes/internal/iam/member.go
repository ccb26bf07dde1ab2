package iam

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func member() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "iam.member", Kind: lifecycle.Kind{Conventions: gce.Resources}, Entry: Grants,
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			members := membersIn(s, "members")
			for _, account := range s.Linked("grants_to") {
				if members = append(members, account.String("member")); !account.Is("ServiceAccount") {
					s.Errorf("", "grants_to leads to %s, which is not a ServiceAccount", account.Name)
				}
			}
			if len(members) == 0 {
				s.Warnf("members", "members is empty, so nothing is granted; list some, or relate the node to a ServiceAccount with grants_to")
			}
			role, condition := roleIn(s, "role"), conditionIn(s, "condition")
			if settings := s.Conform("additional_settings", s.Map("additional_settings"), compute.Binding{}); len(settings) > 0 {
				binding := fields.Merge(object{"role": role, "members": fields.FromTexts(members), "condition": condition}, settings)
				role, members, condition = fields.String(binding, "role"), fields.Texts(binding["members"]), fields.As[object](binding["condition"])
			}
			for _, resource := range resourcesOf(s) {
				for _, member := range members {
					Grant(s, resource, role, member, condition)
				}
			}
			return nil
		},
	}
}

func policyBinding() *lifecycle.Type {
	resource := func(s *lifecycle.Spec) gcp.Ref { return resourcesOf(s)[0] }
	return &lifecycle.Type{
		Module: "iam.policy_binding", Kind: lifecycle.Kind{Conventions: gce.Resources}, Entry: Grants, Finish: storePolicy(resource),
		Import: []importer.Kind{{NodeType: "PolicyBinding", Option: importer.Grants, Model: compute.Binding{}, Describe: importer.DescribeGrants}},
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			on := resource(s)
			for _, grant := range bindingsIn(s, "policy") {
				Grant(s, on, fields.String(grant, "role"), fields.String(grant, "member"), fields.As[object](grant["condition"]))
			}
			return nil
		},
	}
}
