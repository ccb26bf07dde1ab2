package engine

import (
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/digraph"
	"github.com/gcp-provision/gcp-provision/internal/engine/taskgraph"
)

// orderingCases has, for each rule, an edit of a blueprint and two steps that only this rule orders.
var orderingCases = map[string]struct {
	before, after string
	rolling       int
	first, then   string
}{
	"dependenciesFirst": {
		after: `net: {}, vm: {links: [net]}`,
		first: "create net_1", then: "create vm_1",
	},
	"deleteBeforeRecreate": {
		before: `vm: {name: a}`,
		after:  `vm: {name: b}`,
		first:  "delete vm_1", then: "create vm_1",
	},
	"createBeforeRetire": {
		before: `cert: {name: a, create_first: true}`,
		after:  `cert: {name: b, create_first: true}`,
		first:  "create cert_1", then: "delete cert_1~0",
	},
	"unlinkFirst": {
		before: `disk: {}, vm: {links: [attached disk]}`,
		after:  `vm: {}`,
		first:  "unlink vm_1", then: "delete disk_1",
	},
	"requiredFirst": {
		after: `disk: {name: data}, vm: {requires: data}`,
		first: "create disk_1", then: "create vm_1",
	},
	"deleteDependentsFirst": {
		before: `other: {}, net: {}, vm: {links: [net]}`,
		after:  `other: {}`,
		first:  "delete vm_1", then: "delete net_1",
	},
	"freeNameFirst": {
		before: `left: {name: a}, right: {name: b}`,
		after:  `left: {name: b}, right: {name: a}`,
		first:  "delete right_1", then: "create left_1",
	},
	"moveUsersBeforeDelete": {
		before: `old: {}, next: {}, vm: {size: 1, links: [old]}`,
		after:  `next: {}, vm: {size: 2, links: [next]}`,
		first:  "update vm_1", then: "delete old_1",
	},
	"moveUsersBeforeReplace": {
		before: `old: {name: a}, next: {}, vm: {size: 1, links: [old]}`,
		after:  `old: {name: b}, next: {}, vm: {size: 2, links: [next]}`,
		first:  "update vm_1", then: "delete old_1",
	},
	"deleteRetiredDependentsFirst": {
		before: `image: {name: a, create_first: true}, template: {name: x, create_first: true, links: [image]}`,
		after:  `image: {name: b, create_first: true}, template: {name: y, create_first: true, links: [image]}`,
		first:  "delete template_1~0", then: "delete image_1~0",
	},
	"oneBatchAtATime": {
		before: `web: {is: vm, count: 2, size: 1}`,
		after:  `web: {is: vm, count: 2, size: 2}`, rolling: 1,
		first: "update web_1", then: "update web_2",
	},
	"releaseBeforeReuse": {
		before: `address: {}, old: {links: [attached address]}, next: {}`,
		after:  `address: {}, old: {}, next: {links: [attached address]}`,
		first:  "unlink old_1", then: "update next_1",
	},
	"deleteBeforeCreate": {
		before: `other: {}, old: {}`,
		after:  `other: {}, next: {}`,
		first:  "delete old_1", then: "create next_1",
	},
	"cleanUpAfterUsers": {
		before: `component: {size: 1}, vm: {size: 1, links: [component]}`,
		after:  `component: {size: 2}, vm: {size: 2, links: [component]}`,
		first:  "update vm_1", then: "clean component_1",
	},
}

func TestOrderingRules(t *testing.T) {
	manual, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	all := orderingRules
	for n, rule := range all {
		name := runtime.FuncForPC(reflect.ValueOf(rule).Pointer()).Name()
		name = name[strings.LastIndex(name, ".")+1:]
		t.Run(name, func(t *testing.T) {
			c, found := orderingCases[name]
			if !found || !strings.Contains(string(manual), "`"+name+"`") {
				t.Fatal("each rule needs a case here, and a row in docs/architecture.md")
			}
			d := installed(t, c.before)
			d.options.Rolling = c.rolling

			orderingRules = slices.Delete(slices.Clone(all), n, n+1)
			defer func() { orderingRules = all }()
			if without := d.plan(c.after); stepOf(without, c.then) != nil && d.waits(without, c.then, c.first) { // one rule adds its own step
				t.Errorf("%q waits for %q even without the rule, so the case does not test it", c.then, c.first)
			}

			orderingRules = all
			plan := d.plan(c.after)
			if !d.waits(plan, c.then, c.first) {
				t.Errorf("%q does not wait for %q", c.then, c.first)
			}
			d.apply(plan)
			d.expect(d.plan(c.after))
		})
	}
}

func stepOf(plan *Plan, label string) *scheduledStep {
	if n := slices.IndexFunc(plan.run.steps, func(s *scheduledStep) bool { return s.Verb+" "+s.Instance == label }); n >= 0 {
		return plan.run.steps[n]
	}
	return nil
}

// waits reports whether a step cannot begin until another has ended.
func (d *deployment) waits(plan *Plan, later, earlier string) bool {
	d.t.Helper()
	tasks := func(label string) []*taskgraph.Task {
		step := stepOf(plan, label)
		if step == nil {
			d.t.Fatalf("the run has no step %q", label)
		}
		return step.tasks
	}
	chain := tasks(earlier)
	return slices.Contains(digraph.Reachable(chain[len(chain)-1:], (*taskgraph.Task).Next), tasks(later)[0])
}

func TestAWeakerRuleGivesWay(t *testing.T) {
	d := installed(t, `old: {}, vm: {size: 1, links: [old]}`)
	// By deleteBeforeCreate, next would wait for old, which waits for the VM to move to next.
	plan := d.plan(`next: {}, vm: {size: 2, links: [next]}`)
	d.same(d.apply(plan), "create next_1", "create vm_1", "delete old_1")
}

func TestANameThatCannotBeFreedInTimeIsRefused(t *testing.T) {
	d := installed(t, `cert: {name: a, create_first: true}, other: {name: b, create_first: true}`)
	d.refused(d.plan(`cert: {name: b, create_first: true}, other: {name: a, create_first: true}`), "cannot be deleted before this is created")
}

func TestRollingIsRefusedIfAllInstancesMustGoDown(t *testing.T) {
	d := installed(t, `net: {name: a}, web: {is: vm, count: 2, pinned: true, links: [net]}`)
	d.options.Rolling = 1
	d.refused(d.plan(`net: {name: b}, web: {is: vm, count: 2, pinned: true, links: [net]}`), "leave out --rolling")
}

func TestRollingResumesWithTheOutstandingHealthCheck(t *testing.T) {
	const resized = `web: {is: vm, count: 2, size: 2}`
	d := installed(t, `web: {is: vm, count: 2, size: 1}`)
	d.options.Rolling = 1
	d.applyFailing(d.plan(resized), "check web_1", errFailed)
	d.same(d.calls, "create web_1", "check web_1")

	plan := d.expect(d.plan(resized), "update web_1", "update web_2")
	d.says(plan.Changes[0].Reasons, "yet to pass its health check")
	d.same(d.apply(plan), "check web_1", "create web_2", "check web_2")
	d.expect(d.plan(resized))
}

func TestRollingRecreatesWhatIsDownBeforeItStopsAnother(t *testing.T) {
	d := installed(t, `web: {is: vm, count: 2, size: 1}`)
	delete(d.resources, "web_2")
	d.options.Rolling = 1
	d.same(d.apply(d.plan(`web: {is: vm, count: 2, size: 2}`)), "create web_2", "check web_2", "create web_1", "check web_1")
}

func TestAFailureBlocksOnlyItsDependents(t *testing.T) {
	const nodes = `net: {}, other: {}, vm: {links: [net]}`
	d := newDeployment(t)
	var outcomes []string
	for _, outcome := range d.applyFailing(d.plan(nodes), "create net_1", errFailed).Changes {
		outcomes = append(outcomes, outcome.Instance+" "+string(outcome.Status))
	}
	d.same(outcomes, "net_1 failed", "other_1 done", "vm_1 not started")
	d.same(d.apply(d.plan(nodes)), "create net_1", "create vm_1")
}

func TestARetiredObjectDoesNotHoldUpALaterReplacement(t *testing.T) {
	d := installed(t, `group: {name: g}, service: {name: a, create_first: true, links: [group]}`)
	d.applyFailing(d.plan(`group: {name: g}, service: {name: b, create_first: true, links: [group]}`), "delete service_1", errFailed)
	plan := d.plan(`group: {name: h}, service: {name: b, create_first: true, links: [group]}`)
	if !d.waits(plan, "delete group_1", "delete service_1~0") {
		t.Error("the group is deleted while the retired service holds it")
	}
}
