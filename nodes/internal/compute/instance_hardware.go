package compute

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// setHardware changes the machine type, the GPUs and the scheduling. Each rules out
// some values of the others, so that several can change only in one call.
func setHardware(e lifecycle.Edit) []gcp.Request {
	migratesGPUs := !fields.IsZero(e.Next["guestAccelerators"]) && fields.Get(e.Next, "scheduling.onHostMaintenance") != "TERMINATE"
	switch changed := e.Changed(); {
	case len(changed) > 1 || migratesGPUs:
		if migratesGPUs || slices.Contains(changed, "scheduling") {
			e.Next = fields.Merge(e.Next, object{"scheduling": wholeScheduling(e)})
		}
		return putInstance("RESTART")(e)
	case changed[0] == "scheduling":
		return one(gce.Post(e.Ref, "setScheduling", wholeScheduling(e)))
	case changed[0] == "machineType":
		return gce.Setter("setMachineType", "machineType").Send(e)
	}
	return gce.Setter("setMachineResources", "guestAccelerators").Send(e)
}

// wholeScheduling spells out every value, and nulls, since GCP merges the request into what the VM has.
func wholeScheduling(e lifecycle.Edit) object {
	next := fields.As[object](e.Next["scheduling"])
	usual := object{"provisioningModel": "STANDARD", "preemptible": false, "automaticRestart": true, "onHostMaintenance": "MIGRATE"}
	if next["provisioningModel"] == "SPOT" || next["preemptible"] == true {
		usual = object{"automaticRestart": false, "onHostMaintenance": "TERMINATE"}
	} else if !fields.IsZero(e.Next["guestAccelerators"]) {
		next = fields.Merge(next, object{"onHostMaintenance": nil})
		usual["onHostMaintenance"] = "TERMINATE"
	}
	// What only a change of the model made necessary goes with that.
	if slices.ContainsFunc(e.Changes, changesModel) {
		next = fields.Merge(next, object{"automaticRestart": nil, "onHostMaintenance": nil, "instanceTerminationAction": nil, "preemptible": nil})
	}
	body := fields.Merge(fields.Merge(usual, next), fields.As[object](e.Wanted["scheduling"]))
	for name, value := range fields.As[object](e.Live["scheduling"]) {
		if _, isList := value.([]any); isList && body[name] == nil {
			body[name] = []any{}
		} else if duration, isObject := body[name].(object); body[name] == nil || isObject && fields.Same(duration, object{}) {
			body[name] = nil
		}
	}
	return body
}

func changesModel(change fields.Change) bool {
	return fields.Under(change.Path.String(), "scheduling.provisioningModel", "scheduling.preemptible")
}
