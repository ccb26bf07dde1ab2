package compute

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const lostVMs = "its VMs are deleted, with their disks"

// reviewGroup marks an update by which a managed group deletes or recreates VMs.
func reviewGroup(s *lifecycle.Spec, next object, proposal *plugin.Proposal) {
	proactive := fields.String(next, "updatePolicy.type") == "PROACTIVE" && !fields.IsZero(next["targetSize"])
	if !proactive && !fields.IsZero(next["targetSize"]) {
		reviewRoll(s, next, proposal)
	}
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

// reviewRoll says what becomes of the VMs on an earlier template, which GCP leaves as they are.
func reviewRoll(s *lifecycle.Spec, next object, proposal *plugin.Proposal) {
	changed := slices.ContainsFunc(proposal.Fields, func(f plugin.FieldChange) bool { return fields.Under(f.Path, "instanceTemplate", "versions") })
	switch behind := changed || fields.Get(next, "status.versionTarget.isReached") == false; {
	case behind && s.Rolling > 0:
		proposal.Fields = append(proposal.Fields, plugin.FieldChange{Path: rolledField, Old: "an earlier template", New: "the group's template"})
		proposal.Disruptive, proposal.LosesData = true, true
		proposal.Reason = fmt.Sprintf("its VMs are recreated %d at a time, with new disks", s.Rolling)
	case changed:
		proposal.Reason = "its VMs stay on the old template; --rolling N recreates them N at a time"
	}
}

// fewer reports whether a count may be below another. One that is not yet known may.
func fewer(count, than any) bool {
	wanted, _ := strconv.Atoi(fields.Text(count))
	present, _ := strconv.Atoi(fields.Text(than))
	return wanted < present
}
