package compute

import (
	"cmp"
	"slices"
)

// autoscalerKind has no load to follow, so it only keeps its group between the least and greatest size.
func autoscalerKind() *kind {
	return &kind{
		name: "autoscaler", quota: "AUTOSCALERS",
		refs:     []ref{{field: "target", to: "instanceGroupManagers", local: true}},
		required: []string{"target", "autoscalingPolicy.maxNumReplicas"},
		defaults: object{"status": "ACTIVE", "autoscalingPolicy": object{"minNumReplicas": 1, "coolDownPeriodSec": 60, "mode": "ON"}},
		prepare:  prepareAutoscaler,
		saved: func(p *pendingResource) error {
			return p.change(unlink(p.body.Str("target")), func(*pendingResource) error { return nil })
		},
		view: func(c *cloud, _ *resource, body object) {
			body["recommendedSize"] = c.read(body.Str("target"))["targetSize"]
		},
	}
}

func prepareAutoscaler(p *pendingResource) error {
	b, policy := p.body, p.body.Obj("autoscalingPolicy")
	if policy.Count("loadBalancingUtilization", "customMetricUtilizations") == 0 {
		policy.Ensure("cpuUtilization")
	}
	if policy.Has("cpuUtilization") {
		policy.Obj("cpuUtilization").Fill(object{"utilizationTarget": 0.6, "predictiveMethod": "NONE"})
	}
	other := p.autoscalerOf(unlink(b.Str("target")))
	return cmp.Or(
		b.Check(other == "" || other == p.path(), "target", "The group already has an autoscaler."),
		b.Within("autoscalingPolicy.minNumReplicas", 0, policy.Int("maxNumReplicas")),
	)
}

func (c *cloud) autoscalerOf(manager string) string {
	if i := slices.IndexFunc(c.Paths(manager), func(user string) bool { return collectionOf(user) == "autoscalers" }); i >= 0 {
		return c.Paths(manager)[i]
	}
	return ""
}

// autoscalingPolicy is nil unless an autoscaler is at work on the group.
func (c *cloud) autoscalingPolicy(manager string) object {
	if policy := c.read(c.autoscalerOf(manager)).Obj("autoscalingPolicy"); policy["mode"] != "OFF" {
		return policy
	}
	return nil
}
