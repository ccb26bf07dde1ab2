package compute

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// A disruption is what an update does to a managed VM.
type disruption int

// Journals hold these numbers.
const (
	noDisruption disruption = iota
	refresh
	restart
	replace
)

var disruptionNames = []string{"NONE", "REFRESH", "RESTART", "REPLACE"}

// inPlaceFields are what a refresh and a restart can change. Any other change replaces the VM.
var inPlaceFields = map[disruption][]string{
	refresh: {"metadata", "labels", "tags"},
	restart: {"machineType", "minCpuPlatform", "serviceAccounts", "shieldedInstanceConfig"},
}

// limitDisruption applies the minimalAction and mostDisruptiveAllowedAction of a request or an update policy.
func limitDisruption(needed disruption, limits object) (result disruption, allowed bool) {
	result = max(needed, disruption(slices.Index(disruptionNames, limits.Str("minimalAction"))))
	return result, result <= disruption(slices.Index(disruptionNames, cmp.Or(limits.Str("mostDisruptiveAllowedAction"), "REPLACE")))
}

// bodyFor gives the VM that the group would make now under that name.
func (g *managedGroup) bodyFor(m *member) object {
	template := m.version.Str("instanceTemplate")
	body := instanceFrom(g.read(template), m.scope)
	body["name"] = m.name
	body.Ensure("labels").Merge(g.body.Obj("allInstancesConfig.properties.labels"))
	setMetadataItems(body, g.body.Obj("allInstancesConfig.properties.metadata"))
	g.applyConfig(body, g.configs().Obj(m.name))
	setMetadataItems(body, object{"instance-template": unlink(template), "created-by": g.path()})
	return body
}

func setMetadataItems(body, values object) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		items := slices.DeleteFunc(body.Objects("metadata.items"), func(item object) bool { return item["key"] == key })
		body.Ensure("metadata")["items"] = core.AsList(append(items, object{"key": key, "value": values[key]}))
	}
}

// settingsOfMember gives fingerprints of what needs a refresh, a restart and a replacement, in that order.
func settingsOfMember(body object) (prints []string) {
	rest := body.Clone()
	for _, level := range []disruption{refresh, restart} {
		part := object{}
		part.CopyFrom(body, inPlaceFields[level]...)
		rest.CopyFrom(nil, inPlaceFields[level]...)
		prints = append(prints, fingerprint(part))
	}
	return append(prints, fingerprint(rest))
}

// needs gives the least that brings a VM up to date.
func (g *managedGroup) needs(m *member) (needed disruption) {
	if !m.isOn(m.version) {
		needed = refresh
	}
	if m.Applied == nil && templateOf(m.vm) != m.version["instanceTemplate"] {
		return replace
	} else if m.Applied == nil {
		return needed
	}
	for i, settings := range settingsOfMember(g.bodyFor(m)) {
		if settings != m.Applied[i] {
			needed = refresh + disruption(i)
		}
	}
	return needed
}

// noteApplied records that a VM has been given that body.
func (g *managedGroup) noteApplied(m *member, body object) {
	m.Version, m.Pending, m.Applied = m.version.Str("name"), noDisruption, settingsOfMember(body)
	m.Config = fingerprint(g.configs()[m.name])
}

// build makes a member's VM. If there was one of that name, m.vm is what it was.
func (g *managedGroup) build(m *member) error {
	body := g.bodyFor(m)
	g.noteApplied(m, body)
	if machine := g.preferredMachine(m.target); machine != "" {
		body["machineType"] = m.sibling("machineTypes", machine).path()
	}
	g.keepAddresses(body, m.vm)
	vm, err := g.create(m.target, body, g.path())
	if err != nil {
		return err
	}
	m.vm = vm.body
	g.setMembership(m.path(), g.groupPath(), true)
	return g.enterPool(m)
}

// preferredMachine gives the best-ranked machine type of a flexible group that is sold in the VM's zone.
func (g *managedGroup) preferredMachine(vm target) string {
	selections := g.body.Obj("instanceFlexibilityPolicy.instanceSelections")
	rank := func(name string) int { return core.AsObject(selections[name]).Int("rank") }
	for _, name := range slices.SortedFunc(maps.Keys(selections), func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a, b)) }) {
		for _, machine := range core.AsObject(selections[name]).Strings("machineTypes") {
			if typeEntry(vm.sibling("machineTypes", machine)) != nil {
				return machine
			}
		}
	}
	return ""
}

// bringUpToDate updates a VM under its own name.
func (g *managedGroup) bringUpToDate(m *member, level disruption) error {
	if level == replace {
		if err := g.setDiskRules(m, true); err != nil {
			return err
		}
		if err := g.destroy(m.path()); err != nil {
			return err
		}
		return g.build(m)
	}
	body := g.bodyFor(m)
	g.noteApplied(m, body)
	g.saveNote(m)
	return g.change(m.path(), func(vm *pendingResource) error {
		if vm.body.CopyFrom(body, inPlaceFields[refresh]...); level == restart {
			vm.body.CopyFrom(body, inPlaceFields[restart]...)
			vm.setStatus(stopped)
			vm.setStatus(m.Pool)
		}
		return nil
	})
}
