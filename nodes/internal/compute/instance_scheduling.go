package compute

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// setScheduling spells out every value, and nulls, since GCP merges the request into what the VM has.
func setScheduling(e lifecycle.Edit) []gcp.Request {
	next := fields.As[object](e.Next["scheduling"])
	usual := object{"provisioningModel": "STANDARD", "preemptible": false, "automaticRestart": true, "onHostMaintenance": "MIGRATE"}
	if next["provisioningModel"] == "SPOT" || next["preemptible"] == true {
		usual = object{"automaticRestart": false, "onHostMaintenance": "TERMINATE"}
	} else if !fields.IsZero(e.Next["guestAccelerators"]) {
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
		} else if body[name] == nil {
			body[name] = nil
		}
	}
	return one(gce.Post(e.Ref, "setScheduling", body))
}

func changesModel(change fields.Change) bool {
	return fields.Under(change.Path.String(), "scheduling.provisioningModel", "scheduling.preemptible")
}

func dropGPUs(e lifecycle.Edit) []gcp.Request {
	if fields.IsZero(e.Applied["guestAccelerators"]) || !fields.IsZero(e.Wanted["guestAccelerators"]) || e.Live["guestAccelerators"] == nil {
		return nil
	}
	return one(gce.Post(e.Ref, "setMachineResources", object{"guestAccelerators": []any{}}))
}

func stopMigrating(e lifecycle.Edit) []gcp.Request {
	if fields.IsZero(e.Next["guestAccelerators"]) || fields.Get(e.Live, "scheduling.onHostMaintenance") == "TERMINATE" {
		return nil
	}
	return one(gce.Post(e.Ref, "setScheduling", fields.Merge(fields.As[object](e.Live["scheduling"]), object{"onHostMaintenance": "TERMINATE"})))
}
