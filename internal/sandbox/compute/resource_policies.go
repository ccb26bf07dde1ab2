package compute

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

var resourcePoliciesRef = ref{field: "resourcePolicies", to: "resourcePolicies", nearby: true}

// policyUsers gives, for each sort of resource policy, the collection that it can be attached to.
var policyUsers = map[string]string{
	"snapshotSchedulePolicy": "disks", "diskConsistencyGroupPolicy": "disks",
	"instanceSchedulePolicy": "instances", "groupPlacementPolicy": "instances", "workloadPolicy": "instanceGroupManagers",
}

// resourcePolicyKind keeps schedules, and never runs them.
func resourcePolicyKind() *kind {
	return &kind{
		name: "resourcePolicy", quota: "RESOURCE_POLICIES", creatingStatus: "CREATING",
		defaults:  object{"status": "READY"},
		patchable: []string{"description", "snapshotSchedulePolicy", "instanceSchedulePolicy"}, // as in gcloud's update commands
		prepare:   prepareResourcePolicy,
		actions:   map[string]action{"patch": maskedPatch},
	}
}

func withResourcePolicies(actions map[string]action) map[string]action {
	actions["addResourcePolicies"], actions["removeResourcePolicies"] = linkList(resourcePoliciesRef, func(request object) []string {
		return request.Strings("resourcePolicies")
	})
	return actions
}

// sortOfPolicy is empty unless the policy is of exactly one sort.
func sortOfPolicy(policy object) string {
	sorts := slices.DeleteFunc(slices.Collect(maps.Keys(policyUsers)), func(field string) bool { return !policy.Has(field) })
	if len(sorts) != 1 {
		return ""
	}
	return sorts[0]
}

func prepareResourcePolicy(p *pendingResource) error {
	switch sort := sortOfPolicy(p.body); {
	case sort == "" || p.old != nil && sort != sortOfPolicy(p.old):
		return core.Invalid("snapshotSchedulePolicy", "", "Exactly one sort of policy must be given, and it cannot be changed.")
	case sort == "snapshotSchedulePolicy":
		return prepareSnapshotSchedule(p.body.Obj(sort))
	case sort == "instanceSchedulePolicy":
		return checkInstanceSchedule(p.body.Obj(sort))
	}
	return nil
}

var startTimePattern = lazy.Compile(`^([01]?\d|2[0-3]):00([-+]\d+)?$`)

func prepareSnapshotSchedule(policy object) error {
	schedule := policy.Obj("schedule")
	if schedule.Count("hourlySchedule", "dailySchedule", "weeklySchedule.dayOfWeeks") != 1 || len(schedule) != 1 {
		return core.Invalid("snapshotSchedulePolicy.schedule", "", "Exactly one of an hourly, a daily and a weekly schedule must be given.")
	}
	for _, cycle := range append(schedule.Objects("weeklySchedule.dayOfWeeks"), schedule.Obj("hourlySchedule"), schedule.Obj("dailySchedule")) {
		if cycle == nil {
			continue
		}
		cycle["duration"] = "PT14400S"
		if err := cmp.Or(
			cycle.Check(startTimePattern.MatchString(cycle.Str("startTime")), "startTime", "Must be a whole hour, as HH:00."),
			cycle.Within("hoursInCycle", 1, 23), cycle.Within("daysInCycle", 1, 1),
		); err != nil {
			return err
		}
	}
	if retention := policy.Obj("retentionPolicy"); retention != nil {
		retention.Fill(object{"onSourceDiskDelete": "KEEP_AUTO_SNAPSHOTS"})
	}
	return cmp.Or(policy.Within("retentionPolicy.maxRetentionDays", 1, 1<<31-1), core.CheckLabels(policy.Obj("snapshotProperties.labels")))
}

func checkInstanceSchedule(policy object) error {
	for _, field := range []string{"vmStartSchedule.schedule", "vmStopSchedule.schedule"} {
		if policy.Has(field) && len(strings.Fields(policy.Str(field))) != 5 {
			return core.Invalid("instanceSchedulePolicy."+field, policy.Get(field), "Must be a cron expression of five fields.")
		}
	}
	return cmp.Or(
		policy.Require("timeZone"),
		policy.Check(policy.Count("vmStartSchedule.schedule", "vmStopSchedule.schedule") > 0, "vmStartSchedule", "A start or a stop schedule must be given."),
	)
}

// checkResourcePolicies checks the policies of a disk or a VM.
func (p *pendingResource) checkResourcePolicies() error {
	if !p.changed("resourcePolicies") {
		return nil
	}
	seen := map[string]bool{}
	for _, url := range p.body.Strings("resourcePolicies") {
		sort := sortOfPolicy(p.read(url))
		switch {
		case policyUsers[sort] != p.collection:
			return core.Invalid("resourcePolicies", url, "That sort of policy cannot be attached to "+p.collection+".")
		case seen[sort] && sort != "snapshotSchedulePolicy":
			return core.Invalid("resourcePolicies", url, "Only one policy of that sort can be attached.")
		}
		seen[sort] = true
	}
	return nil
}
