package engine

import (
	"maps"
	"slices"
	"testing"
)

// interruptedInstall leaves the creation of vm_1 pending.
func interruptedInstall(t *testing.T, inspects bool) (*deployment, *Engine) {
	t.Helper()
	d := newDeployment(t)
	d.inspects = inspects
	d.applyFailing(d.plan(`vm: {}`), "create vm_1", errNoAnswer)
	d.calls = nil
	e := d.engine()
	expectUnsettled(t, e, 1)
	return d, e
}

func expectUnsettled(t *testing.T, e *Engine, want int) {
	t.Helper()
	if got := e.Unsettled(); got != want {
		t.Fatalf("%d records are pending, want %d", got, want)
	}
}

func TestRecoveryOnlyReads(t *testing.T) {
	d, e := interruptedInstall(t, true)
	d.expect(d.must(e.Recover(t.Context())))
	d.same(d.calls, "settle create vm_1 read-only")
	expectUnsettled(t, d.engine(), 0)
	d.apply(d.uninstall())
	d.expectResources()
}

func TestRecoveryThatCannotReadStaysPending(t *testing.T) {
	d, e := interruptedInstall(t, true)
	d.failing["settle create vm_1 read-only"] = errFailed
	_, err := e.Recover(t.Context())
	d.says(err, `node "vm" (vm_1): create: it failed`)
	expectUnsettled(t, d.engine(), 1)
}

func TestRecoveryByAPluginThatDoesNotInspectNeedsConsent(t *testing.T) {
	d, e := interruptedInstall(t, false)
	plan := d.expect(d.must(e.Recover(t.Context())), "run vm_1")
	d.same(d.calls)
	expectUnsettled(t, e, 1)
	d.same(d.apply(plan), "settle create vm_1")
	expectUnsettled(t, d.engine(), 0)
}

func TestADeferredUnlinkStaysOnRecordUntilItsSourceIsDone(t *testing.T) {
	const detached = `disk: {}, vm: {size: 2}`
	for name, c := range map[string]struct{ after, sourceCall string }{
		"updated": {detached, "create vm_1"},
		"deleted": {`disk: {}`, "delete vm_1"},
	} {
		t.Run(name, func(t *testing.T) {
			d := installed(t, `disk: {}, vm: {size: 1, links: [attached disk]}`)
			links := func() []string { return slices.Collect(maps.Keys(d.engine().ledger.snapshot().Links)) }
			d.defers = true
			d.applyFailing(d.plan(c.after), c.sourceCall, errFailed)
			d.same(links(), "vm_1 cloudify.relationships.attached disk_1")
			d.same(d.apply(d.plan(c.after)), "detach vm_1", c.sourceCall)
			d.same(links())
		})
	}
}

func TestRollbackRemovesOnlyWhatTheRunCreated(t *testing.T) {
	d := installed(t, `net: {}`)
	failed := d.plan(`net: {}, disk: {}, vm: {links: [net, disk]}`)
	d.applyFailing(failed, "create vm_1", errFailed)
	d.apply(d.expect(d.must(failed.run.engine.PlanRollback(t.Context(), failed)), "delete disk_1", "delete vm_1"))
	d.expectResources("net_1")
}
