package engine

import (
	"slices"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/state"
)

func TestAScopeHoldsDependenciesAndDependentsButNoSiblings(t *testing.T) {
	d := installed(t, `net: {}, web: {count: 2, links: [net]}, record: {links: [web]}, spare: {}`)
	recorded, err := d.engine().recordedTopology()
	d.check(err)
	members := func(scope Scope) (keys []string) {
		scope, err := scope.resolved(recorded, state.New())
		d.check(err)
		for _, i := range recorded.instances {
			if scope.includes(i) {
				keys = append(keys, i.key)
			}
		}
		return keys
	}
	d.same(members(Scope{}), "net_1", "record_1", "spare_1", "web_1", "web_2")
	one := Scope{Names: []string{"web_1"}}
	d.same(members(one), "net_1", "record_1", "web_1")

	wider, grew := one.widened([]string{"spare_1"})
	d.same(members(wider), "net_1", "record_1", "spare_1", "web_1")
	if _, again := wider.widened([]string{"spare_1"}); !grew || again {
		t.Errorf("widening twice reports %v, then %v", grew, again)
	}
	_, err = Scope{Names: []string{"wbe"}}.resolved(recorded, state.New())
	d.says(err, `no node or instance "wbe"`)
}

func TestHealByNameLeavesTheRestAlone(t *testing.T) {
	d := installed(t, `net: {}, web: {count: 2, links: [net]}, spare: {}`)
	clear(d.resources)
	d.expect(d.heal("web_1"), "create net_1", "create web_1")
	d.expect(d.heal(), "create net_1", "create web_1", "create web_2", "create spare_1")
}

func TestHealWidensToTheUsersOfWhatItRecreates(t *testing.T) {
	d := installed(t, `ip: {}, vm: {links: [ip]}, zone: {}, record: {size: {get_attribute: [ip, id]}, links: [zone]}, spare: {}`)
	for _, name := range []string{"ip_1", "zone_1", "spare_1"} {
		delete(d.resources, name)
	}
	d.expect(d.heal("vm"), "create ip_1", "update record_1", "create zone_1")
}

func TestHealReinstallsOnlyTheUnhealthy(t *testing.T) {
	d := installed(t, `app: {is: app, count: 2}`)
	d.failing["check app_2"] = errFailed
	plan := d.expect(d.heal(), "replace app_2")
	d.says(plan.Changes[0].Reasons, "it is unhealthy")
	d.same(d.apply(plan), "delete app_2", "create app_2")
}

func TestHealWidensToAnInstanceThatHasNoRecord(t *testing.T) {
	d := installed(t, `ip: {}, vm: {links: [ip]}, zone: {count: 2}, record: {size: {get_attribute: [ip, id]}, links: [zone]}`)
	d.apply(d.must(d.engine().PlanForget([]string{"zone_2"})))
	delete(d.resources, "ip_1")
	// Each planning pass must give the new instance the same id, or the scope never holds it.
	if changes := d.heal("vm").Changes; !slices.ContainsFunc(changes, func(c Change) bool { return c.Node == "zone" && c.New }) {
		t.Errorf("got %+v", changes)
	}
}

func TestHealByNameLeavesAnUnrelatedRemovalPending(t *testing.T) {
	d := installed(t, `net: {}, web: {links: [net]}, spare: {links: [net]}`)
	d.applyFailing(d.plan(`net: {}, web: {links: [net]}`), "delete spare_1", errFailed)
	delete(d.resources, "web_1")
	d.same(d.apply(d.expect(d.heal("web"), "create web_1")), "create web_1")
	d.expect(d.heal(), "delete spare_1")
}
