package preflight

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// stateInBucket is what a state in Cloud Storage takes, its lock included.
const stateInBucket = "storage.objects.create storage.objects.delete storage.objects.get storage.objects.list storage.objects.update"

// roleFor gathers the permissions of a blueprint's whole life.
func roleFor(all []*needs, withState bool) (reply Reply) {
	elsewhere := map[string][]string{}
	for _, n := range all {
		for _, p := range n.Permissions {
			if _, isProject := projectOf(p.In); isProject {
				reply.Permissions = append(reply.Permissions, p.Name)
			} else {
				elsewhere[p.In] = append(elsewhere[p.In], p.Name)
			}
		}
		reply.Notes = append(reply.Notes, n.Unsure...)
	}
	if withState {
		reply.Permissions = append(reply.Permissions, strings.Fields(stateInBucket)...)
	}
	for _, in := range slices.Sorted(maps.Keys(elsewhere)) {
		reply.Notes = append(reply.Notes, fmt.Sprintf("a project's role cannot grant what is also needed on %s: %s", in, strings.Join(distinct(elsewhere[in]), ", ")))
	}
	reply.Permissions, reply.Notes = distinct(reply.Permissions), distinct(reply.Notes)
	return reply
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
