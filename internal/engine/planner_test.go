package engine

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

func TestPlans(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		// vanished is a resource that was deleted by hand.
		vanished        string
		want, resources []string
	}{
		"create": {
			after: `net: {}, web: {count: 2, links: [net]}`,
			want:  []string{"create net_1", "create web_1", "create web_2"}, resources: []string{"net_1", "web_1", "web_2"},
		},
		"update": {
			before: `net: {}, vm: {size: 1, links: [net]}`,
			after:  `net: {}, vm: {size: 2, links: [net]}`,
			want:   []string{"update vm_1"}, resources: []string{"net_1", "vm_1"},
		},
		"a replacement spreads to all that would block it": {
			before: `net: {name: a}, subnet: {links: [net]}, vm: {pinned: true, links: [subnet]}`,
			after:  `net: {name: b}, subnet: {links: [net]}, vm: {pinned: true, links: [subnet]}`,
			want:   []string{"replace net_1", "replace vm_1"}, resources: []string{"b", "subnet_1", "vm_1"},
		},
		"a replacement that creates first does not spread": {
			before: `cert: {name: a, create_first: true}, proxy: {pinned: true, links: [cert]}`,
			after:  `cert: {name: b, create_first: true}, proxy: {pinned: true, links: [cert]}`,
			want:   []string{"replace cert_1"}, resources: []string{"b", "proxy_1"},
		},
		"a replacement updates its readers and its links": {
			before: `ip: {name: a}, record: {size: {get_attribute: [ip, id]}}, vm: {links: [attached ip]}`,
			after:  `ip: {name: b}, record: {size: {get_attribute: [ip, id]}}, vm: {links: [attached ip]}`,
			want:   []string{"replace ip_1", "update record_1", "update vm_1"}, resources: []string{"b", "record_1", "vm_1"},
		},
		"an app is reinstalled with its host": {
			before: `vm: {is: vm, name: a}, app: {is: app, links: [contained_in vm]}`,
			after:  `vm: {is: vm, name: b}, app: {is: app, links: [contained_in vm]}`,
			want:   []string{"replace vm_1", "replace app_1"}, resources: []string{"b"},
		},
		"what is gone is created again": {
			before: `vm: {is: vm}, app: {is: app, links: [contained_in vm]}`, vanished: "vm_1",
			after: `vm: {is: vm}, app: {is: app, links: [contained_in vm]}`,
			want:  []string{"create vm_1", "create app_1"}, resources: []string{"vm_1"},
		},
		"a renamed node keeps its resource": {
			before: `old: {name: data}`,
			after:  `next: {name: data}`, resources: []string{"data"},
		},
		"a kept resource is released": {
			before: `vm: {}, disk: {deletion_policy: keep}`,
			after:  `vm: {}`,
			want:   []string{"release disk_1"}, resources: []string{"disk_1", "vm_1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := installed(t, c.before)
			delete(d.resources, c.vanished)
			d.apply(d.expect(d.plan(c.after), c.want...))
			d.expectResources(c.resources...)
			d.expect(d.plan(c.after))
		})
	}
}

func TestWhatIsGoneIsDriftAndIsNotDeleted(t *testing.T) {
	d := installed(t, `vm: {}`)
	clear(d.resources)
	plan := d.plan(`vm: {}`)
	if change := plan.Changes[0]; !change.Drift || change.New {
		t.Errorf("got %+v", change)
	}
	d.same(d.apply(plan), "create vm_1")
}

func TestAPolicyChangeIsAnUpdateThatCallsNothing(t *testing.T) {
	d := installed(t, `disk: {}`)
	for _, step := range []struct {
		policy string
		loses  bool
	}{{"protect", false}, {"keep", true}, {"delete", true}} {
		plan := d.expect(d.plan(`disk: {deletion_policy: `+step.policy+`}`), "update disk_1")
		if change := plan.Changes[0]; change.LosesProtection != step.loses || change.Fields[0].New != step.policy {
			t.Errorf("the change to %s is %+v", step.policy, change)
		}
		d.same(d.apply(plan))
	}
}

func TestDeletionsThatAreRefused(t *testing.T) {
	d := installed(t, `net: {name: a}, vm: {deletion_policy: protect, pinned: true, links: [net]}`)
	for _, after := range []string{
		`net: {name: a}`,
		`net: {name: a}, vm: {deletion_policy: protect, count: 0}`,
		`net: {name: b}, vm: {deletion_policy: protect, pinned: true, links: [net]}`,
		`net: {name: a}, vm: {deletion_policy: delete, name: other}`, // the installed policy counts
	} {
		d.refused(d.plan(after), `node "vm": it is protected`)
	}
	d.refused(d.uninstall(), `node "vm": it is protected`)

	d = installed(t, `disk: {name: a, deletion_policy: keep}`)
	d.refused(d.plan(`disk: {name: b}`), "deletion_policy cannot change in the run that replaces it")
}

func TestAnInputLiftsProtectionForOneCommand(t *testing.T) {
	d := newDeployment(t)
	d.sections = "inputs: {policy: {default: protect}}"
	d.apply(d.plan(`disk: {deletion_policy: {get_input: policy}}`))
	e := d.engine()
	d.check(e.OverrideInputs(map[string]blueprint.Given{"policy": {Value: "delete"}}))
	plan := d.must(e.PlanUninstall(t.Context(), false))
	if !plan.Changes[0].LosesProtection {
		t.Error("the loss of protection is not marked")
	}
	d.same(d.apply(plan), "delete disk_1")
}

func TestClashesAreRefused(t *testing.T) {
	d := installed(t, `vm: {}`)
	d.resources["theirs"] = true
	d.refused(d.plan(`vm: {}, disk: {name: theirs}`), `node "disk": theirs exists already`)

	_, err := d.tryPlan(`vm: {}, disk: {name: same, count: 2}`)
	found, _ := errors.AsType[blueprint.Diagnostics](err)
	if len(found) != 1 || found[0].Node != "disk" {
		t.Fatalf("got %#v", err)
	}
	d.says(found[0].Detail(), "several of its instances would be same")

	_, err = d.tryPlan(`unrelated: {}`)
	d.says(err, "no node in common")
}

func TestAPlanThatLacksWhatIsRequiredIsRefused(t *testing.T) {
	d := newDeployment(t)
	d.refused(d.plan(`vm: {requires: data}`), `node "vm": nothing makes data`)
}

func TestThePlanListsChangedInputs(t *testing.T) {
	d := newDeployment(t)
	d.sections = "inputs: {same: {default: 1}, size: {default: 1}, word: {hidden: true}}"
	d.inputs = object{"same": int64(1), "size": int64(2), "word": ""}
	d.apply(d.plan(`vm: {size: {get_input: size}}`))
	d.inputs = object{"word": "second-word"}
	plan := d.expect(d.plan(`vm: {size: {get_input: size}}`), "update vm_1")
	if want := []InputChange{{Name: "size", Old: int64(2), New: int64(1), ToDefault: true}, {Name: "word", Hidden: true}}; !slices.Equal(plan.Inputs, want) {
		t.Errorf("got %+v, want %+v", plan.Inputs, want)
	}
	d.says(plan.Warnings, `input "size" was given to the last install`)
}

func TestPinnedIDsRepeatAPlan(t *testing.T) {
	d := installed(t, `web: {}`)
	model := d.load(`web: {count: 3}, db: {}`)
	ids, want := map[string][]string{}, []string(nil)
	for _, change := range d.must(d.engine().PlanInstall(t.Context(), model, nil, Options{})).Changes {
		ids[change.Node], want = append(ids[change.Node], change.Instance), append(want, "create "+change.Instance)
	}
	d.expect(d.must(d.engine().PlanInstall(t.Context(), model, nil, Options{IDs: ids})), want...)

	// An id that is in use is passed over, and the last instance gets a random one.
	changes := d.must(d.engine().PlanInstall(t.Context(), d.load(`web: {count: 3}`), nil, Options{IDs: map[string][]string{"web": {"web_1", "web_x", "web_x"}}})).Changes
	if len(changes) != 2 || changes[0].Instance != "web_x" || len(changes[1].Instance) != len("web_abc123") {
		t.Errorf("got %+v", changes)
	}
}

func (d *deployment) scale(scaling Scaling) *Plan {
	d.t.Helper()
	scaling.Unit, scaling.IDs = "web", map[string][]string{}
	for n := range 9 {
		scaling.IDs["web"] = append(scaling.IDs["web"], fmt.Sprint("web_", n+1))
	}
	return d.must(d.engine().PlanScale(d.t.Context(), scaling))
}

func TestARelativeScaleIsResumedAndNotRepeated(t *testing.T) {
	d, byTwo := installed(t, `web: {}`), Scaling{Count: 2, Relative: true}
	d.applyFailing(d.scale(byTwo), "create web_3", errFailed)
	plan := d.expect(d.scale(byTwo), "create web_3")
	d.says(plan.Notes, "interrupted scale of web to 3")
	d.apply(plan)
	d.expectResources("web_1", "web_2", "web_3")
	d.expect(d.scale(byTwo), "create web_4", "create web_5")
}

func TestAScaledCountLastsUntilTheBlueprintsChanges(t *testing.T) {
	d := installed(t, `web: {}`)
	d.apply(d.scale(Scaling{Count: 3}))
	d.expect(d.plan(`web: {}`))
	d.expect(d.plan(`web: {count: 2}`), "delete web_3")
	d.expect(d.scale(Scaling{Count: 2, Shed: []string{"web_1"}}), "delete web_1")
	d.expect(d.scale(Scaling{Count: 1, Spare: []string{"web_3"}}), "delete web_1", "delete web_2")
}

func TestAScalingGroupIsScaledAsAUnitWithinItsBounds(t *testing.T) {
	d := newDeployment(t)
	d.sections = `groups: {cell: {members: [vm, disk]}}
policies: {cells: {type: cloudify.policies.scaling, targets: [cell], properties: {max_instances: 2}}}`
	d.apply(d.plan(`disk: {}, vm: {links: [attached disk]}`))
	cell := Scaling{Unit: "cell", Count: 2, Options: Options{IDs: map[string][]string{"vm": {"vm_2"}, "disk": {"disk_2"}}}}
	d.same(d.apply(d.must(d.engine().PlanScale(t.Context(), cell))), "create disk_2", "create vm_2", "attach vm_2")
	_, err := d.engine().PlanScale(t.Context(), Scaling{Unit: "cell", Count: 3})
	d.says(err, "max_instances is 2")
}

func TestAForgottenNodeStaysOutUntilTheNextInstall(t *testing.T) {
	const nodes = `net: {}, spare: {}, vm: {links: [net]}`
	d := installed(t, nodes)
	d.same(d.apply(d.must(d.engine().PlanForget([]string{"spare"}))))
	d.expect(d.heal())
	d.refused(d.plan(nodes), "spare_1 exists already")

	d.apply(d.must(d.engine().PlanForget([]string{"net"})))
	_, err := d.engine().PlanHeal(t.Context(), Healing{})
	d.says(err, `node "vm" needs "net", which was forgotten`)
}
