package compute

import (
	"encoding/json"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// A VM's status also names the pool that a managed group keeps it in.
const (
	running   = "RUNNING"
	stopped   = "TERMINATED"
	suspended = "SUSPENDED"
)

var poolSizeFields = map[string]string{running: "targetSize", stopped: "targetStoppedSize", suspended: "targetSuspendedSize"}

// A managedGroup is a manager, opened with its VMs.
type managedGroup struct {
	*pendingResource
	notes   object // stored beside the body: the last error and the per-instance configs
	members []*member
	room    []int // how many more VMs each version needs
}

// A member is a VM of a managed group.
type member struct {
	target
	memberNote
	vm      object
	version object // the one that it should have
	surplus bool   // the version that it has is gone or has too many VMs
}

// A memberNote is stored beside a VM's body. Journals hold it, and older ones have none.
type memberNote struct {
	Version string     `json:",omitempty"` // its name
	Pool    string     `json:",omitempty"`
	Pending disruption `json:",omitempty"` // what the group has been asked to do to it
	Applied []string   `json:",omitempty"` // the fingerprints of its settings; see settingsOfMember
	Config  string     `json:",omitempty"` // the fingerprint of its per-instance config
}

func openGroup(p *pendingResource) *managedGroup {
	g := &managedGroup{pendingResource: p, notes: object{}}
	if p.stored.Data != nil {
		g.notes = core.Decode(p.stored.Data)
	}
	g.loadMembers()
	return g
}

func (g *managedGroup) loadMembers() {
	g.members = nil
	for r := range g.Under(core.KeyMember+g.groupPath(), "") {
		m := &member{target: parseTarget(r.Path), memberNote: memberNote{Pool: running}, vm: r.Object()}
		_ = json.Unmarshal(r.Data, &m.memberNote) // There may be none.
		g.members = append(g.members, m)
	}
	g.room = g.assignVersions()
}

func (g *managedGroup) saveNote(m *member) {
	g.Update(m.path(), func(r *resource) { r.Data = core.Encode(m.memberNote) })
}

func (g *managedGroup) sizeOf(pool string) int { return g.body.Int(poolSizeFields[pool]) }

func (g *managedGroup) resize(pool string, by int) {
	g.body[poolSizeFields[pool]] = max(0, g.sizeOf(pool)+by)
}

func (g *managedGroup) pool(pool string) []*member {
	return slices.DeleteFunc(slices.Clone(g.members), func(m *member) bool { return m.Pool != pool })
}

// isAvailable counts health only if the group has a health check, as maxUnavailable's description does.
func (g *managedGroup) isAvailable(m *member) bool {
	return m.vm["status"] == running && (!g.body.Has("autoHealingPolicies") || g.healthOf(m.vm) == "HEALTHY")
}

// managing turns a change to a group and its VMs into an action.
func managing(act func(g *managedGroup, request input) error) action {
	return func(p *pendingResource, request input) error {
		g := openGroup(p)
		err := act(g, request)
		p.stored.Data = core.Encode(g.notes)
		return err
	}
}

// onMembers acts on each VM that a request names.
func onMembers(act func(g *managedGroup, m *member, request input) error) action {
	return managing(func(g *managedGroup, request input) error {
		chosen := g.members
		if !request.Body.Bool("allInstances") {
			chosen = nil
		} else if request.Body.List("instances") != nil {
			return core.Invalid("instances", "", "They cannot be given with allInstances.")
		}
		for _, reference := range request.Body.Strings("instances") {
			path, _ := referencePath(g.project, reference)
			if i := slices.IndexFunc(g.members, func(m *member) bool { return m.path() == path }); i >= 0 && !slices.Contains(chosen, g.members[i]) {
				chosen = append(chosen, g.members[i])
			} else if i < 0 && !request.Body.Bool("skipInstancesOnValidationError") {
				return core.Invalid("instances", reference, "It is not a member of the group.")
			}
		}
		for _, m := range chosen {
			if err := act(g, m, request); err != nil {
				return err
			}
		}
		return nil
	})
}

func deleteMember(g *managedGroup, m *member, _ input) error {
	g.resize(m.Pool, -1)
	return g.remove(m)
}

// remove deletes a VM for good.
func (g *managedGroup) remove(m *member) error {
	delete(g.configs(), m.name)
	return g.destroy(m.path())
}

func abandonMember(g *managedGroup, m *member, _ input) error {
	g.resize(m.Pool, -1)
	delete(g.configs(), m.name)
	g.setMembership(m.path(), g.groupPath(), false)
	g.clearMaker(m.path())
	return nil
}

// recreateMember, like updateMember, only flags the VM. The group acts after the operation has ended.
func recreateMember(g *managedGroup, m *member, _ input) error {
	m.Pending = replace
	g.saveNote(m)
	return nil
}

func updateMember(g *managedGroup, m *member, request input) error {
	needed, allowed := limitDisruption(g.needs(m), request.Body)
	if !allowed {
		return core.Invalid("mostDisruptiveAllowedAction", request.Body["mostDisruptiveAllowedAction"], "The update of '"+m.name+"' needs "+disruptionNames[needed]+".")
	}
	m.Pending = max(m.Pending, needed)
	g.saveNote(m)
	return nil
}

// moveMember stops, starts, suspends or resumes a VM, and moves its place from one target size to the other.
func moveMember(from, to string) func(*managedGroup, *member, input) error {
	return func(g *managedGroup, m *member, _ input) error {
		if m.Pool != from {
			return core.Invalid("instances", m.path(), "It must be "+from+".")
		}
		g.resize(from, -1)
		g.resize(to, 1)
		m.Pool = to
		return g.enterPool(m)
	}
}

func (g *managedGroup) enterPool(m *member) error {
	if g.saveNote(m); m.vm["status"] == m.Pool {
		return nil
	}
	return g.change(m.path(), func(vm *pendingResource) error {
		vm.setStatus(m.Pool)
		return nil
	})
}
