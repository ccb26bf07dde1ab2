package compute

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// securityGroup is a network tag, with a firewall for each of its rules.
func securityGroup() *lifecycle.Type {
	const module = "compute.security_group"
	kind := firewallKind()
	return &lifecycle.Type{
		Module:  module,
		Virtual: true,
		Kind:    lifecycle.Kind{Conventions: gce.Resources, Serves: true},
		Locate:  func(s *lifecycle.Spec) gcp.Ref { return gce.Global(s).Child("securityGroups", groupTag(s)) },
		Body: func(s *lifecycle.Spec, ref gcp.Ref) any {
			rules := s.Items("rules")
			if len(rules) == 0 {
				s.Errorf("rules", "a SecurityGroup needs at least one rule, such as {allowed: {tcp: [80]}, sources: [10.0.0.0/8]}")
			}
			for i, rule := range rules {
				s.Map(rule)
				name := gce.Suffixed(ref.Name(), "-r"+strconv.Itoa(i+1))
				s.Part(fmt.Sprintf("rules[%d]", i), &kind, gce.Global(s).Child("firewalls", name), firewallBody(s, rule+".", []string{ref.Name()}), "additional_settings")
			}
			return nil
		},
		Attributes: func(s *lifecycle.Spec, _ object) object { return object{"name": groupTag(s)} },
		Review: func(s *lifecycle.Spec, _ object, proposal *plugin.Proposal) {
			if len(proposal.Fields) > 0 {
				proposal.Operations = s.OperationsOf(module + ".configure")
				s.Publish("rules", fields.Unknown)
			}
		},
		Tasks: map[string]lifecycle.Task{"configure": func(ctx context.Context, r *lifecycle.Run) error {
			rules, err := r.ReadParts(ctx)
			if err == nil {
				r.SetAttributes(object{"rules": rules})
			}
			return err
		}},
	}
}

func groupTag(s *lifecycle.Spec) string {
	const prefix = "ctx-sg-"
	if name := gce.Name(s); s.External() && strings.HasPrefix(name, prefix) {
		return name
	}
	return s.Public(lifecycle.Sanitize(prefix + gce.Name(s)))
}
