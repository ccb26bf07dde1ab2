package engine

import (
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// nodeDefaults is the key of the defaults that hold for one node only.
func nodeDefaults(pluginID, node string) string { return pluginID + " " + node }

// takeDefaults keeps the defaults of a planning pass. It reports whether they
// are new to a stored revision, which must then be planned again.
func (r *revision) takeDefaults(found map[string]plugin.Values) (learned bool) {
	all := map[string]plugin.Values{}
	maps.Copy(all, r.defaults)
	for key, defaults := range found {
		learned = learned || len(changedAttributes(all[key], defaults)) > 0
		all[key] = patched(all[key], defaults)
	}
	r.defaults = all
	return learned && r.id != ""
}

// defaultChanges lists each default that differs from another revision's, once.
func (r *revision) defaultChanges(last *revision) (changes []InputChange) {
	for _, key := range slices.Sorted(maps.Keys(r.defaults)) {
		for _, name := range slices.Sorted(maps.Keys(r.defaults[key])) {
			change := InputChange{Name: name, Old: last.defaults[key][name], New: r.defaults[key][name], Environment: true}
			listed := slices.ContainsFunc(changes, func(other InputChange) bool { return jsontree.Equal(other, change) })
			if change.Old != nil && !jsontree.Equal(change.Old, change.New) && !listed {
				changes = append(changes, change)
			}
		}
	}
	return changes
}
