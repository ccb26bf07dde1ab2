package compute

import (
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const lostVMs = "its VMs are deleted, with their disks"

// reviewGroup marks an update by which a managed group deletes or recreates VMs.
func reviewGroup(_ *lifecycle.Spec, next object, proposal *plugin.Proposal) {
	proactive := fields.String(next, "updatePolicy.type") == "PROACTIVE" && !fields.IsZero(next["targetSize"])
	for _, f := range proposal.Fields {
		switch {
		case f.Path == "targetSize" && fewer(f.New, f.Old),
			f.Path == "autoscaler.autoscalingPolicy.maxNumReplicas" && fewer(f.New, next["targetSize"]),
			f.Path == "autoscaler" && f.New != nil && fewer(fields.Get(f.New, "autoscalingPolicy.maxNumReplicas"), next["targetSize"]):
			f.Reason = "some of " + lostVMs
		case proactive && fields.Under(f.Path, "instanceTemplate", "versions", "allInstancesConfig", "updatePolicy.type"):
			f.Reason = "its VMs are recreated, with new disks"
		default:
			continue
		}
		proposal.Disruptive, proposal.LosesData, proposal.Reason = true, true, f.Reason
	}
}

// fewer reports whether a count may be below another. One that is not yet known may.
func fewer(count, than any) bool {
	wanted, _ := strconv.Atoi(fields.Text(count))
	present, _ := strconv.Atoi(fields.Text(than))
	return wanted < present
}
