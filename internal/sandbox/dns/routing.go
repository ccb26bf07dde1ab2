package dns

import (
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// checkRoutingPolicy wants exactly one kind of policy. An empty leftover of another counts (terraform-provider-google#11763).
func checkRoutingPolicy(field, typ string, policy object) error {
	switch {
	case policy == nil:
		return nil
	case policy.Count("wrr", "geo", "primaryBackup") != 1:
		return core.BadRequest("invalid", "The routing policy '%s' must have exactly one of wrr, geo and primaryBackup.", field)
	case policy.Has("primaryBackup") && !policy.Has("primaryBackup.primaryTargets"):
		return required(field + ".primaryBackup.primaryTargets")
	}
	items := slices.Concat(policy.Objects("wrr.items"), policy.Objects("geo.items"), policy.Objects("primaryBackup.backupGeoTargets.items"))
	if len(items) == 0 {
		return required(field + ".items")
	}
	for i, item := range items {
		field := fmt.Sprintf("%s.items[%d]", field, i)
		switch {
		case item.Count("rrdatas", "healthCheckedTargets") == 0:
			return required(field + ".rrdata")
		case !policy.Has("wrr") && item.Str("location") == "":
			return required(field + ".location")
		}
		// The records are checked in a copy, since a deletion must match what is stored.
		if err := normalizeData(field, typ, item.Clone()); err != nil {
			return err
		}
	}
	return nil
}
