package compute

import (
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

var groupDefaults = object{
	"listManagedInstancesResults": "PAGELESS", "standbyPolicy.mode": "MANUAL", "standbyPolicy.initialDelaySec": 0,
	"targetStoppedSize": 0, "targetSuspendedSize": 0, "targetSizePolicy.mode": "INDIVIDUAL", "distributionPolicy.targetShape": "EVEN",
	"instanceLifecyclePolicy.defaultActionOnFailure": "REPAIR", "instanceLifecyclePolicy.forceUpdateOnRepair": "NO",
	"instanceLifecyclePolicy.onFailedHealthCheck": "DEFAULT_ACTION",
	"updatePolicy.type":                           "OPPORTUNISTIC", "updatePolicy.minimalAction": "REPLACE", "updatePolicy.replacementMethod": "SUBSTITUTE",
	"updatePolicy.instanceRedistributionType": "PROACTIVE",
}

func importManagedGroup(d *importer.Describer) {
	d.Region()
	d.Set("zone", d.Ref.Zone(), d.Zone)
	if versions := fields.Objects(d.Want, "versions"); len(versions) > 1 || fields.String(d.Want, "versions.0.name") != "" {
		d.Omit("instanceTemplate")
		d.Carry("versions")
	} else {
		d.Omit("versions")
	}
	for _, limit := range []string{"updatePolicy.maxSurge", "updatePolicy.maxUnavailable"} { // by default, one in each zone
		if wholeNumber(fields.Get(d.Want, limit+".fixed")) == max(1, len(fields.List(fields.Get(d.Want, "distributionPolicy.zones")))) {
			d.Omit(limit)
		}
	}
	d.Copy("instance_template", "instanceTemplate")
	d.Copy("base_instance_name", "baseInstanceName", d.Ref.Name())
	d.Copy("named_ports", "namedPorts")
	d.Copy("health_check", "autoHealingPolicies.0.healthCheck")
	if delay := wholeNumber(fields.Get(d.Want, "autoHealingPolicies.0.initialDelaySec")); d.Properties["health_check"] != nil && delay != 300 {
		d.Properties["initial_delay"] = delay
	}
	if size := wholeNumber(d.Live["targetSize"]); size != 1 {
		d.Properties["size"] = size
	}
	for _, other := range d.Nodes {
		if other.Ref.Collection() == "autoscalers" && d.Find(other.Live["target"]) == d.Node {
			importAutoscaler(d, other)
		}
	}
}

var autoscalerDefaults = object{"autoscalingPolicy.mode": "ON", "autoscalingPolicy.cpuUtilization.predictiveMethod": "NONE"}

func importAutoscaler(group *importer.Describer, autoscaler *importer.Node) {
	want := autoscaler.Writable()
	d := importer.Describer{Survey: group.Survey, Node: autoscaler}
	policy := fields.As[object](d.Tidy("autoscalingPolicy", want["autoscalingPolicy"]))
	for short, field := range autoscalingNames {
		if value := policy[field]; value != nil {
			policy[short] = value
			delete(policy, field)
		}
	}
	if cpu := fields.As[object](policy["cpuUtilization"]); len(cpu) == 1 && cpu["utilizationTarget"] != nil {
		policy["cpu_utilization"] = cpu["utilizationTarget"]
		delete(policy, "cpuUtilization")
	}
	if autoscaler.Ref.Name() != group.Ref.Name() {
		policy["name"] = autoscaler.Ref.Name()
	}
	if want["description"] != "" {
		policy["description"] = want["description"]
	}
	group.Set("autoscaling", policy)
}
