package compute

import (
	"cmp"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

var autoscalingNames = map[string]string{"min_replicas": "minNumReplicas", "max_replicas": "maxNumReplicas", "cooldown": "coolDownPeriodSec"}

// addAutoscaler gives a managed group the part that its autoscaling asks for.
func addAutoscaler(s *lifecycle.Spec, group gcp.Ref) {
	scope, _, name := group.Split()
	name = lifecycle.Sanitize(cmp.Or(s.Text("autoscaling.name"), name))
	policy := fields.Merge(s.Map("autoscaling"), object{"name": nil, "description": nil})
	for short, field := range autoscalingNames {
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
	s.Part("autoscaler", autoscalerKind(), scope.Child("autoscalers", name),
		lifecycle.Overlay{Struct: &compute.Autoscaler{Target: group.URL(), Description: s.Text("autoscaling.description")}, Fields: object{"autoscalingPolicy": policy}}, "")
}

func autoscalerKind() *lifecycle.Kind {
	return &lifecycle.Kind{
		Conventions: gce.Resources, Immutable: "name target",
		Updates: []lifecycle.Update{{Fields: "autoscalingPolicy description", Others: true, Send: patchAutoscaler}},
	}
}

// patchAutoscaler names the object in the query, as this one method has it.
func patchAutoscaler(e lifecycle.Edit) []gcp.Request {
	request := gce.Patch(e)[0]
	request.Path, request.Query = e.Ref.Siblings(), map[string]string{"autoscaler": e.Ref.Name()}
	return one(request)
}
