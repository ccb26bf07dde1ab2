package sandbox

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
		saved: func(d *draft) error {
			return d.change(unlink(d.body.str("target")), func(*draft) error { return nil })
		},
		view: func(c *cloud, _ *resource, body object) {
			body["recommendedSize"] = c.read(body.str("target"))["targetSize"]
		},
	}
}

func prepareAutoscaler(d *draft) error {
	b, policy := d.body, d.body.obj("autoscalingPolicy")
	if policy.count("loadBalancingUtilization", "customMetricUtilizations") == 0 {
		policy.ensure("cpuUtilization")
	}
	if policy.has("cpuUtilization") {
		policy.obj("cpuUtilization").fill(object{"utilizationTarget": 0.6, "predictiveMethod": "NONE"})
	}
	other := d.autoscalerOf(unlink(b.str("target")))
	return cmp.Or(
		b.demand(other == "" || other == d.path(), "target", "The group already has an autoscaler."),
		b.within("autoscalingPolicy.minNumReplicas", 0, policy.num("maxNumReplicas")),
	)
}

func (c *cloud) autoscalerOf(manager string) string {
	if i := slices.IndexFunc(c.index[manager], func(user string) bool { return collectionOf(user) == "autoscalers" }); i >= 0 {
		return c.index[manager][i]
	}
	return ""
}

// autoscalingPolicy is nil unless an autoscaler is at work on the group.
func (c *cloud) autoscalingPolicy(manager string) object {
	if policy := c.read(c.autoscalerOf(manager)).obj("autoscalingPolicy"); policy["mode"] != "OFF" {
		return policy
	}
	return nil
}
