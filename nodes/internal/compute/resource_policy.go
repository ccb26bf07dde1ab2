package compute

import (
	"maps"
	"slices"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func resourcePolicy() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.resource_policy",
		Locate: gce.InRegion("resourcePolicies"),
		Body:   resourcePolicyBody,
		// Creating first lets its disks and VMs move over, where they would otherwise be replaced with it.
		Kind: lifecycle.Kind{
			Conventions: gce.Resources, CreateFirst: true,
			Updates:   []lifecycle.Update{{Fields: "description snapshotSchedulePolicy instanceSchedulePolicy", Others: true, Judge: judgeSchedule, Send: gce.MaskedPatch}},
			Immutable: "name diskConsistencyGroupPolicy groupPlacementPolicy workloadPolicy",
		},
		Import: []importer.Kind{{NodeType: "ResourcePolicy", List: "aggregated/resourcePolicies", Model: compute.ResourcePolicy{}, Describe: func(d *importer.Describer) {
			d.Region()
			d.Copy("snapshot_schedule", "snapshotSchedulePolicy")
			d.Copy("instance_schedule", "instanceSchedulePolicy")
			maps.Copy(d.Settings, fields.Pick(d.Want, "diskConsistencyGroupPolicy")) // it is empty
		}}},
	}
}

func resourcePolicyBody(s *lifecycle.Spec, _ gcp.Ref) any {
	schedules := object{}
	if given := s.Map("snapshot_schedule"); len(given) > 0 {
		schedules["snapshotSchedulePolicy"] = s.Conform("snapshot_schedule", given, compute.ResourcePolicySnapshotSchedulePolicy{})
	}
	if given := s.Map("instance_schedule"); len(given) > 0 {
		schedules["instanceSchedulePolicy"] = s.Conform("instance_schedule", given, compute.ResourcePolicyInstanceSchedulePolicy{})
	}
	return lifecycle.Overlay{Struct: &compute.ResourcePolicy{}, Fields: schedules, Finish: func(body object) {
		policies := slices.DeleteFunc(fields.Keys(body), func(name string) bool { return !strings.HasSuffix(name, "Policy") })
		if len(policies) != 1 && len(s.Unknown) == 0 {
			s.Errorf("", "a ResourcePolicy needs exactly one of snapshot_schedule, instance_schedule and a policy in additional_settings")
		}
		if snapshots, given := body["snapshotSchedulePolicy"].(object); given && fields.Known(snapshots) {
			checkSnapshotSchedule(s, fields.As[object](snapshots["schedule"]))
		}
		if hours, given := body["instanceSchedulePolicy"].(object); given && hours["timeZone"] == nil {
			s.Errorf("instance_schedule", "an instance schedule needs time_zone, such as UTC or Europe/Paris")
		}
	}}
}

var wholeHour = lazy.Compile(`^\d?\d:00`)

func checkSnapshotSchedule(s *lifecycle.Spec, schedule object) {
	cycles := fields.Pick(schedule, "hourlySchedule", "dailySchedule", "weeklySchedule")
	if len(cycles) != 1 {
		s.Errorf("snapshot_schedule", "a snapshot schedule needs exactly one of hourly_schedule, daily_schedule and weekly_schedule under schedule")
	}
	for _, cycle := range append(fields.Objects(cycles, "weeklySchedule.dayOfWeeks"), fields.As[object](cycles["hourlySchedule"]), fields.As[object](cycles["dailySchedule"])) {
		if cycle != nil && !wholeHour.MatchString(fields.String(cycle, "startTime")) {
			s.Errorf("snapshot_schedule", "start_time must be a whole hour in UTC, in quotes, such as '04:00'")
		}
	}
}

// judgeSchedule keeps a policy to its one sort.
func judgeSchedule(change fields.Change, live, _ object) lifecycle.Verdict {
	sort := change.Path[0].Name
	return lifecycle.Verdict{Replace: sort != "description" && live[sort] == nil}
}
