package gke

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// filledByGKE are the fields whose default is not an empty value, which is all that a call could send for them.
var filledByGKE = strings.Fields(`locations management upgradeSettings releaseChannel shieldedNodes loggingConfig monitoringConfig
	addonsConfig.gcePersistentDiskCsiDriverConfig addonsConfig.kubernetesDashboard addonsConfig.networkPolicyConfig addonsConfig.cloudRunConfig`)

// keepsValue reports whether a change leaves out something whose default no call can ask for.
func keepsValue(change fields.Change, part string) bool {
	switch change.Old.(type) {
	case string, float64:
		if change.Path.Pattern() == part {
			return change.New == nil
		}
	}
	return change.New == nil && fields.Under(change.Path.Pattern(), filledByGKE...)
}

// apart returns the removal of an object whose fields each have their own way to change, as the removal of each.
func apart(change fields.Change) (changes []fields.Change) {
	name, dropped := change.Path[len(change.Path)-1].Name, fields.As[object](change.Old)
	if change.New != nil || len(dropped) == 0 || !slices.Contains([]string{"addonsConfig", "nodeConfig", "config", "privateClusterConfig", "networkConfig", "ipAllocationPolicy"}, name) {
		return []fields.Change{change}
	}
	for _, field := range fields.Keys(dropped) {
		changes = append(changes, fields.Change{Path: append(slices.Clip(change.Path), fields.Path{{Name: field}}...), Old: dropped[field]})
	}
	return changes
}

// byParts makes an update judge and send the changes that [apart] gives.
func byParts(update lifecycle.Update) lifecycle.Update {
	judge, send := update.Judge, update.Send
	update.Judge = func(change fields.Change, live, want object) lifecycle.Verdict {
		worst := lifecycle.Verdict{Ignore: true}
		for _, each := range apart(change) {
			if verdict := judge(each, live, want); verdict.Replace || worst.Ignore || !verdict.Ignore && !worst.Replace && worst.Outage == "" {
				worst = verdict
			}
		}
		return worst
	}
	update.Send = func(e lifecycle.Edit) []gcp.Request {
		var changes []fields.Change
		for _, change := range e.Changes {
			changes = append(changes, slices.DeleteFunc(apart(change), func(each fields.Change) bool { return judge(each, e.Live, e.Wanted).Ignore })...)
		}
		for i, change := range changes { // an addon that a call leaves out stays as it is
			if change.New == nil && len(change.Path) > 1 && change.Path[0].Name == "addonsConfig" {
				changes[i].New = unset(change.Old)
			}
		}
		e.Changes, e.Next = changes, fields.Apply(e.Live, changes)
		return send(e)
	}
	return update
}

// unset returns an addon, or one of its fields, with the flags false and nothing else.
func unset(value any) any {
	switch value := value.(type) {
	case bool:
		return false
	case object:
		flags := object{}
		for name := range fields.Pick(value, "enabled", "disabled") {
			flags[name] = false
		}
		return flags
	}
	return nil
}
