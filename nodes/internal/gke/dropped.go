package gke

import (
	"slices"
	"strings"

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

// apart returns the removal of an object whose fields each have their own way to change, or of a map that others share, as the removal of each entry.
func apart(change fields.Change) (changes []fields.Change) {
	name, dropped := change.Path[len(change.Path)-1].Name, fields.As[object](change.Old)
	if change.New != nil || dropped == nil || !slices.Contains(takenApart, name) && (len(change.Path) != 2 || change.Path[0].Name != "addonsConfig") {
		return []fields.Change{change}
	}
	for _, field := range fields.Keys(dropped) {
		changes = append(changes, apart(fields.Change{Path: append(slices.Clip(change.Path), fields.Path{{Name: field}}...), Old: dropped[field]})...)
	}
	return changes
}

var takenApart = strings.Fields("addonsConfig privateClusterConfig networkConfig ipAllocationPolicy nodeConfig config labels resourceLabels metadata")
