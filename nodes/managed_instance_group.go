package nodes

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/wiring"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const mostGroupSize = 10000

func managedInstanceGroup() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.managed_instance_group",
		Locate: func(s *lifecycle.Spec) gcp.Ref {
			if !s.Has("region") {
				return s.Zone(s.Text("zone")).Child("instanceGroupManagers", s.Name())
			}
			if s.Has("zone") {
				s.Errorf("zone", "give zone for a zonal group or region for a regional one, not both")
			}
			return s.Region().Child("instanceGroupManagers", s.Name())
		},
		Varieties: []string{"instanceGroupManagers"},
		Body:      managedGroupBody,
		Review:    reviewGroup,
		Kind: lifecycle.Kind{RunsVMs: true, Shrinks: true, LosesData: func(object) (bool, string) { return true, lostVMs }, Updates: []lifecycle.Update{
			// The policies go first, since they say how a new template is rolled out.
			{Except: []string{"instanceTemplate", "targetSize", "namedPorts", "description", "distributionPolicy.zones"}, Send: lifecycle.Patch},
			lifecycle.Setter("setInstanceTemplate", "instanceTemplate"),
			{Fields: []string{"targetSize"}, Send: func(e lifecycle.Edit) []gcp.Request {
				return one(lifecycle.Post(e.Ref, "resize", nil, "size", cmp.Or(fields.String(e.Next, "targetSize"), "0")))
			}},
			{Fields: []string{"namedPorts"}, Send: func(e lifecycle.Edit) []gcp.Request {
				e.Ref = wiring.GroupOf(string(e.Ref))
				return lifecycle.Setter("setNamedPorts", "namedPorts").Send(e)
			}},
		}},
		Check: func(_ context.Context, _ *lifecycle.Run, live object) error {
			if fields.Get(live, "status.isStable") != true {
				return &plugin.RetryableError{Err: errors.New("the group is still making or mending its VMs")}
			}
			return nil
		},
	}
}

func managedGroupBody(s *lifecycle.Spec, ref gcp.Ref) any {
	const longestBaseName = 58
	base := lifecycle.Sanitize(cmp.Or(s.Text("base_instance_name"), ref.Name()))
	body := &compute.InstanceGroupManager{
		InstanceTemplate: s.Reference(s.Text("instance_template"), s.Global(), "instanceTemplates"),
		BaseInstanceName: s.Derived(s.Text("base_instance_name"), strings.TrimRight(base[:min(len(base), longestBaseName)], "-")),
		TargetSize:       s.Int("size", 1, mostGroupSize),
		NamedPorts:       namedPorts(s),
		ForceSendFields:  []string{"TargetSize"},
	}
	if templates := s.Related("instanceTemplates"); body.InstanceTemplate == "" && len(templates) == 1 {
		body.InstanceTemplate = templates[0].String("selfLink")
	} else if s.Setting("versions") == nil {
		s.Require("instance_template:instanceTemplate")
	}
	if check := s.Reference(s.Text("health_check"), s.Global(), "healthChecks"); check != "" {
		body.AutoHealingPolicies = []*compute.InstanceGroupManagerAutoHealingPolicy{{
			HealthCheck: check, InitialDelaySec: s.Int("initial_delay", 300, 3600), ForceSendFields: []string{"InitialDelaySec"},
		}}
	}
	if len(s.Map("autoscaling")) > 0 {
		addAutoscaler(s, ref)
		s.Ignore("targetSize")
	}
	return body
}
