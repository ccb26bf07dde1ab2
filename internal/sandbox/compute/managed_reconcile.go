package compute

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// rolloutPause is the least time between two steps of a rollout, so that one that waits for health does not spin.
const rolloutPause = 20 * time.Millisecond

// reconcileLater has a managed group catch up with its target.
func (c *cloud) reconcileLater(manager string) { c.later(verbReconcile, manager, 0) }

// reconcile takes a managed group one step towards its target. A VM that cannot be made leaves it unstable.
func (c *cloud) reconcile(manager string) error {
	p, err := c.open(manager)
	if err != nil {
		return err
	}
	g := openGroup(p)
	g.notes.CopyFrom(nil, "error", "timestamp")
	g.attempt(g.doPending)
	rolling := false
	for _, pool := range []string{running, stopped, suspended} {
		outdated := 0
		g.attempt(func() (err error) {
			outdated, err = g.rollOut(pool)
			return err
		})
		surge := min(outdated, g.surge())
		g.attempt(func() error { return g.shrink(pool, g.sizeOf(pool)+surge) })
		g.grow(pool, g.sizeOf(pool)+surge)
		rolling = rolling || outdated > 0
	}
	if g.isStateful() {
		g.attempt(g.setAllDiskRules)
	}
	for _, queued := range c.All(keyReconciling + manager) {
		c.Remove(queued) // This pass does its work.
	}
	if rolling && !g.notes.Has("error") {
		c.later(verbReconcile, manager, rolloutPause)
	}
	c.Update(manager, func(r *resource) { r.Data = core.Encode(g.notes) })
	return nil
}

// attempt takes a step, or undoes it and keeps its error for listErrors.
func (g *managedGroup) attempt(step func() error) {
	before := g.Changes()
	g.noteError(g.Try(step))
	if g.Changes() != before || g.notes.Has("error") {
		g.loadMembers()
	}
}

func (g *managedGroup) noteError(err error) {
	if err != nil {
		e := core.AsError(err)
		g.notes.Merge(object{"error": object{"code": operationCode(e), "message": e.Message}, "timestamp": timestamp(time.Now())})
	}
}

func (g *managedGroup) doPending() error {
	for _, m := range g.members {
		if m.Pending != noDisruption {
			if err := g.bringUpToDate(m, max(m.Pending, g.needs(m))); err != nil {
				return err
			}
		}
	}
	return nil
}

// surge is how many VMs a rollout can add. It is 0 where VMs keep their names.
func (g *managedGroup) surge() int {
	policy := g.body.Obj("updatePolicy")
	if policy["replacementMethod"] == "RECREATE" || policy["minimalAction"] != "REPLACE" || g.isStateful() {
		return 0
	}
	return policy.Int("maxSurge.calculated")
}

// rollOut updates or deletes as many outdated VMs of a proactive group as maxUnavailable allows, and counts those left.
func (g *managedGroup) rollOut(pool string) (left int, err error) {
	policy, members := g.body.Obj("updatePolicy"), g.pool(pool)
	if policy["type"] != "PROACTIVE" {
		return 0, nil
	}
	spare := policy.Int("maxUnavailable.calculated") - g.sizeOf(pool)
	if g.surge() == 0 {
		spare = max(spare, 1-g.sizeOf(pool))
	}
	for _, m := range members {
		if g.isAvailable(m) {
			spare++
		}
	}
	for _, m := range members {
		needed := g.needs(m)
		if m.surplus && g.surge() > 0 {
			needed = replace // Its successor may exist already.
		}
		level, allowed := limitDisruption(needed, policy)
		if needed == noDisruption || !allowed {
			continue
		}
		if g.isAvailable(m) {
			if spare--; spare < 0 {
				left++
				continue
			}
		}
		if level == replace && policy["replacementMethod"] != "RECREATE" && !g.isStateful() {
			err = g.remove(m)
		} else {
			err = g.bringUpToDate(m, level)
		}
		if err != nil {
			return 0, err
		}
	}
	return left, nil
}

// shrink deletes the VMs above a size. It takes outdated ones first and those with a config last, and keeps the zones even.
func (g *managedGroup) shrink(pool string, size int) error {
	members, rank, inZone := g.pool(pool), map[*member]int{}, map[string]int{}
	for _, m := range members {
		if !g.configs().Has(m.name) {
			inZone[m.scope]++
			if rank[m] = inZone[m.scope]; m.surplus {
				rank[m] += len(members)
			}
		}
	}
	slices.SortStableFunc(members, func(a, b *member) int { return rank[a] - rank[b] })
	for _, m := range members[min(size, len(members)):] {
		if err := g.remove(m); err != nil {
			return err
		}
	}
	return nil
}

func (g *managedGroup) grow(pool string, size int) {
	for n := len(g.pool(pool)); n < size; n++ {
		m := &member{target: g.nextPlace(), memberNote: memberNote{Pool: pool}, version: takeRoom(g.body.Objects("versions"), g.room)}
		if err := g.Try(func() error { return g.build(m) }); err != nil {
			g.noteError(err)
			return
		}
		g.members = append(g.members, m)
	}
}

// nextPlace picks the zone and the name of a new VM. A config that has no VM yet comes first.
func (g *managedGroup) nextPlace() target {
	t, counts, taken := g.sibling("instances", ""), map[string]int{}, map[string]bool{}
	for _, m := range g.members {
		counts[m.zone()]++
		taken[m.name] = true
	}
	if zones := zonesIn(g.body); zones != nil {
		pick := slices.MinFunc[[]string]
		if g.body.Get("distributionPolicy.targetShape") == "ANY_SINGLE_ZONE" {
			pick = slices.MaxFunc[[]string]
		}
		t.scope = "zones/" + pick(zones, func(a, b string) int { return counts[a] - counts[b] })
	}
	for _, t.name = range slices.Sorted(maps.Keys(g.configs())) {
		if !taken[t.name] {
			return g.besideItsDisks(t)
		}
	}
	for t.name = g.newName(); taken[t.name] || g.Lookup(t.path()) != nil; {
		t.name = g.newName()
	}
	return t
}

func (g *managedGroup) newName() string {
	base := g.body.Str("baseInstanceName")
	prefix, _, numbered := strings.Cut(base, "#")
	if !numbered {
		return fmt.Sprintf("%s-%04s", base, strconv.FormatInt(rand.Int64N(36*36*36*36), 36))
	}
	_, start, _ := strings.Cut(strings.TrimSuffix(base, "]"), "[")
	first, _ := strconv.ParseUint(cmp.Or(start, "1"), 10, 64) // baseNamePattern has checked it.
	return fmt.Sprintf("%s%0*d", prefix, strings.Count(base, "#"), first+g.Next("names:"+g.body.Str("id")+base)-1)
}
