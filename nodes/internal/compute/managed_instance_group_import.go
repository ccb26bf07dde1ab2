package compute

import (
	"cmp"
	"path"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

var groupDefaults = object{
	"listManagedInstancesResults": "PAGELESS", "standbyPolicy.mode": "MANUAL",
	"targetStoppedSize": 0, "targetSuspendedSize": 0, "distributionPolicy.targetShape": "EVEN",
	"instanceLifecyclePolicy.defaultActionOnFailure": "REPAIR", "instanceLifecyclePolicy.forceUpdateOnRepair": "NO",
	"updatePolicy.type": "OPPORTUNISTIC", "updatePolicy.minimalAction": "REPLACE", "updatePolicy.replacementMethod": "SUBSTITUTE",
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
		if fields.Get(d.Want, limit+".percent") == nil && wholeNumber(fields.Get(d.Want, limit+".fixed")) == max(1, len(fields.List(fields.Get(d.Want, "distributionPolicy.zones")))) {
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
	orderAfterFixedAddresses(d)
	if d.Live["statefulPolicy"] == nil && fields.Get(d.Live, "status.stateful.hasStatefulConfig") == true {
		d.Warn("the configurations of its single VMs are not imported")
	}
	for _, other := range d.Nodes {
		if other.Ref.Collection() == "autoscalers" && d.Find(other.Live["target"]) == d.Node {
			importAutoscaler(d, other)
		}
	}
}

// orderAfterFixedAddresses keeps a group's VMs from taking an internal address that another node asks for.
func orderAfterFixedAddresses(d *importer.Describer) {
	var subnetworks []gcp.Ref
	for _, version := range append(fields.Objects(d.Live, "versions"), d.Live) {
		if template := d.Find(version["instanceTemplate"]); template != nil {
			for _, nic := range fields.Objects(template.Live, "properties.networkInterfaces") {
				subnetworks = append(subnetworks, subnetworkOf(nic, d.Ref))
			}
		}
	}
	for _, other := range d.Nodes {
		places := fields.Objects(other.Live, "networkInterfaces")
		if other.Ref.Collection() == "addresses" && other.Live["subnetwork"] != nil {
			places = append(places, other.Live)
		}
		if slices.ContainsFunc(places, func(place object) bool { return slices.Contains(subnetworks, subnetworkOf(place, other.Ref)) }) {
			d.Order(other)
		}
	}
}

// subnetworkOf returns the subnetwork that an interface names, or else its network's automatic one.
func subnetworkOf(nic object, near gcp.Ref) gcp.Ref {
	return cmp.Or(gcp.ParseRef(fields.String(nic, "subnetwork")), gce.RegionAround(near).Child("subnetworks", path.Base(fields.String(nic, "network"))))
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
