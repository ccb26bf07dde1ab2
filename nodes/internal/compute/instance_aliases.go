package compute

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// splitAliases returns the wanted ranges that the interface has, as it has them, and
// the others. A range that was asked for by its mask would otherwise be picked again.
func splitAliases(e nicEdit, field string) (kept, added []any) {
	present, kept := fields.Objects(e.live, field), []any{}
	wanted := fields.Objects(e.next, field)
	slices.SortStableFunc(wanted, func(a, b object) int { // masks match last, as they match more
		return strings.Compare(fields.String(b, "ipCidrRange"), fields.String(a, "ipCidrRange"))
	})
	for _, alias := range wanted {
		if at := slices.IndexFunc(present, func(have object) bool { return gce.Rules.Same(have, alias) }); at >= 0 {
			kept, present = append(kept, present[at]), slices.Delete(present, at, at+1)
		} else {
			added = append(added, alias)
		}
	}
	return kept, added
}

// dropAliases removes ranges ahead of an addition, since GCP takes only one of the two in a call.
func dropAliases(e nicEdit) []gcp.Request {
	body := object{}
	for _, change := range e.changes {
		name := change.Path[2].Name
		if kept, added := splitAliases(e, name); len(added) > 0 && len(kept) < len(fields.List(e.live[name])) {
			body[name] = kept
		}
	}
	if len(body) == 0 {
		return nil
	}
	return e.patch(fields.Merge(body, fields.Pick(e.live, "fingerprint")))
}
