package compute

import (
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func importManagedGroup(d *importer.Describer) {
	d.Region()
	d.Set("zone", d.Ref.Zone(), d.Zone)
	d.Copy("instance_template", "instanceTemplate")
	d.Copy("base_instance_name", "baseInstanceName", d.Ref.Name())
	d.Copy("named_ports", "namedPorts")
	d.Copy("health_check", "autoHealingPolicies.0.healthCheck")
	d.Copy("initial_delay", "autoHealingPolicies.0.initialDelaySec", 300)
	if size := wholeNumber(d.Live["targetSize"]); size != 1 {
		d.Properties["size"] = size
	}
	for _, other := range d.Nodes {
		if other.Ref.Collection() != "autoscalers" || d.Find(other.Live["target"]) != d.Node {
			continue
		}
		var name any
		if other.Ref.Name() != d.Ref.Name() {
			name = other.Ref.Name()
		}
		policy, _ := other.Live["autoscalingPolicy"].(object)
		d.Set("autoscaling", fields.Merge(fields.Pick(policy, "loadBalancingUtilization", "customMetricUtilizations"), object{
			"name": name, "min_replicas": policy["minNumReplicas"], "max_replicas": policy["maxNumReplicas"],
			"cooldown": policy["coolDownPeriodSec"], "cpu_utilization": fields.Get(policy, "cpuUtilization.utilizationTarget"),
		}))
	}
}
