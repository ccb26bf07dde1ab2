package compute

import (
	"cmp"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// prepareVersions keeps versions and instanceTemplate in step. Whichever changed decides, and versions if both did.
func (p *pendingResource) prepareVersions() error {
	b := p.body
	var open []object
	for _, version := range b.Objects("versions") {
		if version.Count("targetSize.fixed", "targetSize.percent") == 0 {
			delete(version, "targetSize")
			open = append(open, version)
		}
		if err := cmp.Or(version.Require("instanceTemplate"), version.Within("targetSize.fixed", 0, 1<<31-1), version.Within("targetSize.percent", 0, 100)); err != nil {
			return err
		}
	}
	switch count := len(b.List("versions")); {
	case count == 0 || !p.changed("versions") && p.changed("instanceTemplate"):
		b["versions"] = []any{object{"instanceTemplate": b["instanceTemplate"]}}
	case len(open) != 1 || count > 2:
		return core.Invalid("versions", count, "There can be two versions, and exactly one must leave targetSize unset.")
	default:
		b.CopyFrom(open[0], "instanceTemplate")
	}
	return nil
}

// versionSizes gives how many of that many VMs each version is to have.
func versionSizes(versions []object, total int) []int {
	sizes, rest := make([]int, len(versions)), total
	for i, version := range versions {
		sizes[i] = min(total, version.Int("targetSize.fixed")+(version.Int("targetSize.percent")*total+99)/100)
		rest -= sizes[i]
	}
	// An older journal can hold one version that has a size.
	sizes[max(0, slices.IndexFunc(versions, func(version object) bool { return !version.Has("targetSize") }))] += rest
	return sizes
}

// assignVersions gives each member the version that it should have. A member keeps its own while that has room.
// It returns the room that is left without counting the members that must move.
func (g *managedGroup) assignVersions() (room []int) {
	versions := g.body.Objects("versions")
	room = versionSizes(versions, g.sizeOf(running)+g.sizeOf(stopped)+g.sizeOf(suspended))
	var moving []*member
	for _, m := range g.members {
		if i := slices.IndexFunc(versions, m.isOn); i >= 0 && (room[i] > 0 || len(versions) == 1) {
			m.version = versions[i]
			room[i]--
		} else {
			moving = append(moving, m)
		}
	}
	left := slices.Clone(room)
	for _, m := range moving {
		m.version, m.surplus = takeRoom(versions, left), true
	}
	return room
}

// takeRoom picks the version with the most room, and counts one more VM on it.
func takeRoom(versions []object, room []int) object {
	i := slices.Index(room, slices.Max(room))
	room[i]--
	return versions[i]
}

func (m *member) isOn(version object) bool {
	return templateOf(m.vm) == version["instanceTemplate"] && m.Version == version.Str("name")
}

func templateOf(vm object) string {
	for _, item := range vm.Objects("metadata.items") {
		if item["key"] == "instance-template" {
			return link(item.Str("value"))
		}
	}
	return ""
}
