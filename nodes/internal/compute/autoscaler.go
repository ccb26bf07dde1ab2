package compute

import (
	"cmp"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// addAutoscaler gives a managed group the part that its autoscaling asks for.
func addAutoscaler(s *lifecycle.Spec, group gcp.Ref) {
	scope, _, name := group.Split()
	name = lifecycle.Sanitize(cmp.Or(s.Text("autoscaling.name"), name))
	policy := fields.Merge(s.Map("autoscaling"), object{"name": nil})
	for short, field := range map[string]string{"min_replicas": "minNumReplicas", "max_replicas": "maxNumReplicas", "cooldown": "coolDownPeriodSec"} {
		if value, given := policy[short]; given {
			delete(policy, short)
			policy[field] = value
		}
	}
	if target := policy["cpu_utilization"]; fields.Text(target) != "" {
		policy["cpu_utilization"] = object{"utilizationTarget": target}
	}
	policy = s.Conform("autoscaling", policy, compute.AutoscalingPolicy{})
	least, _ := policy["minNumReplicas"].(float64)
	if most, given := policy["maxNumReplicas"].(float64); policy["maxNumReplicas"] == nil || given && most < least {
		s.Errorf("autoscaling", "autoscaling needs max_replicas, which must be at least min_replicas")
	}
	kind := &lifecycle.Kind{Conventions: gce.Resources, Updates: []lifecycle.Update{{Except: []string{"target"}, Send: patchAutoscaler}}}
	s.Part("autoscaler", kind, scope.Child("autoscalers", name),
		lifecycle.Overlay{Struct: &compute.Autoscaler{Target: group.URL()}, Fields: object{"autoscalingPolicy": policy}}, "")
}

// patchAutoscaler names the object in the query, as this one method has it.
func patchAutoscaler(e lifecycle.Edit) []gcp.Request {
	request := gce.Patch(e)[0]
	request.Path, request.Query = e.Ref.Siblings(), map[string]string{"autoscaler": e.Ref.Name()}
	return one(request)
}
