package compute

import (
	"cmp"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

const mostGroupSize = 10000

func managedInstanceGroup() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.managed_instance_group",
		Locate: func(s *lifecycle.Spec) gcp.Ref {
			if !s.Has("region") {
				return gce.Zone(s, s.Text("zone")).Child("instanceGroupManagers", gce.Name(s))
			}
			if s.Has("zone") {
				s.Errorf("zone", "give zone for a zonal group or region for a regional one, not both")
			}
			return gce.Region(s).Child("instanceGroupManagers", gce.Name(s))
		},
		Varieties: []string{"instanceGroupManagers"},
		Body:      managedGroupBody,
		Review:    reviewGroup,
		Finish:    finishGroup,
		Check:     checkGroup,
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, RunsVMs: true, Shrinks: true, Spare: spareGroupDisks,
			LosesData: func(object) (bool, string) { return true, lostVMs },
			Updates: []lifecycle.Update{
				// The policies go first, since they say how a new template is rolled out.
				{
					Fields: `description allInstancesConfig autoHealingPolicies distributionPolicy.targetShape instanceFlexibilityPolicy
					instanceLifecyclePolicy listManagedInstancesResults resourcePolicies standbyPolicy statefulPolicy
					targetStoppedSize targetSuspendedSize updatePolicy versions`,
					Others: true, Send: patchGroup,
				},
				{Fields: "instanceTemplate", Judge: judgeTemplate, Send: gce.Setter("setInstanceTemplate", "instanceTemplate").Send},
				gce.Setter("setTargetPools", "targetPools"),
				{Fields: "targetSize", Send: func(e lifecycle.Edit) []gcp.Request {
					return one(gce.Post(e.Ref, "resize", nil, "size", cmp.Or(fields.String(e.Next, "targetSize"), "0")))
				}},
				{Fields: "namedPorts", Send: func(e lifecycle.Edit) []gcp.Request {
					e.Ref = gce.GroupOf(string(e.Ref))
					return gce.Setter("setNamedPorts", "namedPorts").Send(e)
				}},
				// The provider replaces the group for it, though a patch takes it.
				{Fields: "baseInstanceName", Send: gce.Patch},
			},
			Immutable: "name distributionPolicy.zones targetSizePolicy",
		},
		Import: []importer.Kind{
			{List: "aggregated/autoscalers", Model: compute.Autoscaler{}, Defaults: autoscalerDefaults},
			{NodeType: "ManagedInstanceGroup", List: "aggregated/instanceGroupManagers", Model: compute.InstanceGroupManager{}, Describe: importManagedGroup, Defaults: groupDefaults},
		},
	}
}

func managedGroupBody(s *lifecycle.Spec, ref gcp.Ref) any {
	const longestBaseName = 58
	base := lifecycle.Sanitize(cmp.Or(s.Text("base_instance_name"), ref.Name()))
	body := &compute.InstanceGroupManager{
		InstanceTemplate: gce.Reference(s, s.Text("instance_template"), gce.Global(s), "instanceTemplates"),
		BaseInstanceName: s.Derived(s.Text("base_instance_name"), strings.TrimRight(base[:min(len(base), longestBaseName)], "-")),
		TargetSize:       s.Int("size", 1, mostGroupSize),
		NamedPorts:       namedPorts(s),
		ForceSendFields:  []string{"TargetSize"},
	}
	if templates := gce.Related(s, "instanceTemplates"); body.InstanceTemplate == "" && len(templates) == 1 {
		body.InstanceTemplate = templates[0].String("selfLink")
	} else if s.Setting("versions") == nil {
		s.RequireUnlessSet("instance_template", "instanceTemplate")
	}
	if check := gce.Reference(s, s.Text("health_check"), gce.Global(s), "healthChecks"); check != "" {
		body.AutoHealingPolicies = []*compute.InstanceGroupManagerAutoHealingPolicy{{
			HealthCheck: check, InitialDelaySec: s.Int("initial_delay", 300, 3600), ForceSendFields: []string{"InitialDelaySec"},
		}}
	}
	s.Bool("wait_until_stable", false)
	if len(s.Map("autoscaling")) > 0 {
		addAutoscaler(s, ref)
		s.Ignore("targetSize")
	}
	return body
}

// judgeTemplate leaves the template to the versions, if there are any: setting it would end a canary.
func judgeTemplate(_ fields.Change, _, want object) lifecycle.Verdict {
	return lifecycle.Verdict{Ignore: !fields.IsZero(want["versions"])}
}

// patchGroup gives a group that loses its versions the one of its template, since it cannot have none.
func patchGroup(e lifecycle.Edit) []gcp.Request {
	if fields.IsZero(e.Next["versions"]) {
		e.Next = fields.Merge(e.Next, object{"versions": []any{fields.Pick(e.Wanted, "instanceTemplate")}})
	}
	return gce.Patch(e)
}
