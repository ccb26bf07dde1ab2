package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// instancePlanning works out the plan for one instance. Others see its
// attributes as they develop, and the rest once it is published.
type instancePlanning struct {
	*planner
	instancePlan
	instance *instance
	record   *state.Instance
	// shared is what the planner holds for the instance meanwhile.
	shared *instancePlan
}

func (p *planner) planInstance(ctx context.Context, i *instance) error {
	ip := &instancePlanning{planner: p, instance: i, record: p.engine.ledger.instance(i.key), shared: &instancePlan{}}
	ip.fresh, ip.doomed = !begun(ip.record), p.doomedDependencies(i)
	if ip.record != nil {
		ip.shared.attributes, ip.claim = ip.record.Attributes, ip.record.Claim
	}
	p.mu.Lock()
	p.plans[i.key] = ip.shared
	p.mu.Unlock()

	ip.dependencyReplaced = !p.scope.whole() && (len(ip.doomed) > 0 || p.affectedByReplacement(i))
	if p.scope.includes(i) || (ip.dependencyReplaced && !ip.fresh) {
		if err := ip.plan(ctx); err != nil {
			return err
		}
	}
	ip.publish()
	return nil
}

func (ip *instancePlanning) publish() {
	ip.mu.Lock()
	defer ip.mu.Unlock()
	ip.instancePlan.attributes, ip.open = ip.shared.attributes, ip.shared.open
	*ip.shared = ip.instancePlan
}

func (ip *instancePlanning) plan(ctx context.Context) error {
	ip.examined, ip.links = true, map[*link]*plannedChange{}
	goal, blank, err := ip.goal()
	if err != nil {
		return err
	}
	// Relationships that run before configure may feed the instance's own inputs.
	if goal == plugin.GoalConverge && !blank {
		if err := ip.planLinks(ctx, true); err != nil {
			return err
		}
	}
	if err := ip.planOwn(ctx, goal, blank); err != nil {
		return err
	}
	if ip.recreated() {
		clear(ip.links)
	}
	if !ip.fresh && !ip.gone {
		if err := ip.planPolicy(ip.instance, &ip.instancePlan); err != nil {
			return err
		}
	}
	ip.publish()
	return ip.planLinks(ctx, false)
}

// goal tells whether the engine has its own reason to recreate the instance.
// With blank, the old record means nothing to the plugins of the new one.
func (ip *instancePlanning) goal() (goal plugin.Goal, blank bool, err error) {
	i := ip.instance
	if ip.fresh {
		return plugin.GoalConverge, false, nil
	}
	retyped, err := ip.changedKind()
	if err != nil {
		return 0, false, err
	}
	var host *instancePlan
	if i.host != nil && i.host != i {
		host = ip.planOf(i.host)
	}
	switch {
	case retyped:
		ip.reasons, ip.retyped = []string{fmt.Sprintf("its type was %s", ip.record.Type)}, true
		return plugin.GoalConverge, true, nil
	case host != nil && host.recreated() && ip.record.Claim == "":
		// An instance that owns no resource lives on its host, and is lost with it.
		ip.reasons, ip.gone = []string{fmt.Sprintf("its host %s is recreated", i.host.id)}, host.gone
	case ip.replace[i.key] != "":
		ip.reasons = []string{ip.replace[i.key]}
	default:
		return plugin.GoalConverge, false, nil
	}
	return plugin.GoalReplace, false, nil
}

// changedKind reports whether the node has become another kind of thing, which a
// new spelling or a derived type does not make it.
func (ip *instancePlanning) changedKind() (bool, error) {
	if ip.record.Type == ip.instance.node.Types[0] {
		return false, nil
	}
	revision, node, err := ip.engine.storedNode(ip.record.Revision, ip.record.Node)
	if err != nil {
		return false, err
	}
	before := (&instance{node: node, revision: revision}).subject().bindings()
	return len(before) > 0 && !slices.ContainsFunc(ip.instance.subject().bindings(), func(now binding) bool {
		return now.phase() == plugin.PhaseInstall && slices.ContainsFunc(before, func(old binding) bool {
			return old.pluginID() == now.pluginID() && old.declared.Task == now.declared.Task
		})
	}), nil
}

// planOwn asks each plugin in turn, so that each sees what the earlier will set.
func (ip *instancePlanning) planOwn(ctx context.Context, goal plugin.Goal, blank bool) error {
	groups := ip.instance.subject().byPlugin()
	if blank {
		ip.forget()
	}
	answers := make([]plugin.Proposal, len(groups))
	ask := func(n int, goal plugin.Goal) (err error) {
		answers[n], err = ip.ask(ctx, question{groups[n], goal, blank, ip.doomed})
		return err
	}
	recreating := -1
	for n := range groups {
		if err := ask(n, goal); err != nil {
			return err
		}
		if goal == plugin.GoalConverge && !ip.fresh && (answers[n].Gone || answers[n].Action == plugin.ActionReplace) {
			recreating = n
			break
		}
		if goal == plugin.GoalConverge {
			ip.expect(ip.instance, answers[n].Attributes, answers[n].Open)
		}
	}
	for n := range groups {
		// If one plugin replaces the object, all its plugins start over.
		if recreating >= 0 && n != recreating {
			if err := ask(n, plugin.GoalReplace); err != nil {
				return err
			}
		}
	}
	recreate := blank || goal == plugin.GoalReplace || recreating >= 0
	if recreate {
		ip.forget()
	}
	for n, answer := range answers {
		ip.take(groups[n][0].pluginID(), answer)
		if recreate {
			ip.expect(ip.instance, answer.Attributes, answer.Open)
		}
		if answer.Claim != "" {
			ip.claim = answer.Claim
		}
	}
	ip.decide(recreate)
	return nil
}

// forget drops what is known of the present object.
func (ip *instancePlanning) forget() {
	ip.mu.Lock()
	defer ip.mu.Unlock()
	ip.shared.attributes, ip.shared.open, ip.claim = nil, false, ""
}

// expect notes attributes that an instance will have.
func (p *planner) expect(i *instance, edits plugin.Values, open bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	plan := p.plans[i.key]
	plan.attributes, plan.open = patched(plan.attributes, edits), plan.open || open
}

// decide joins the plugins' actions with the operations that are not done yet.
func (ip *instancePlanning) decide(recreate bool) {
	own := &ip.instancePlan
	own.gone = own.gone || (recreate && own.anyProposal(func(p plugin.Proposal) bool { return p.Gone }))
	switch {
	case own.fresh || own.gone:
		own.action = plugin.ActionCreate
	case recreate:
		own.action = plugin.ActionReplace
		own.createFirst = own.anyProposal(func(p plugin.Proposal) bool { return p.CreateFirst }) &&
			!own.anyProposal(func(p plugin.Proposal) bool { return p.Claim != "" && !p.CreateFirst })
	case ip.record.State != started:
		own.action = max(own.action, plugin.ActionUpdate)
		own.reasons = with(own.reasons, "it was left "+ip.record.State)
	default:
		own.action = min(own.action, plugin.ActionUpdate)
		ip.addRemaining(&own.plannedChange, ip.instance.subject())
	}
	if ip.rolling > 0 && ip.record != nil && ip.record.Unchecked {
		own.action, own.reasons = max(own.action, plugin.ActionUpdate), with(own.reasons, "it has yet to pass its health check")
	}
	if own.heal = ip.planner.heal[ip.instance.key] && !recreate; own.heal {
		own.action, own.reasons = max(own.action, plugin.ActionUpdate), with(own.reasons, "it is unhealthy")
	}
}

// addRemaining makes an update of a subject that has install operations left to run.
func (p *planner) addRemaining(plan *plannedChange, of subject) {
	progress := p.engine.ledger.progress(of)
	if p.engine.config.RunScripts {
		plan.again = with(plan.again, progress.Skipped...)
		progress.Done = without(progress.Done, progress.Skipped...)
	}
	for _, key := range without(of.installKeys(), progress.Done...) {
		plan.action = max(plan.action, plugin.ActionUpdate)
		if len(plan.fields) == 0 {
			plan.reasons = with(plan.reasons, shortName(key)+" has yet to run")
		}
	}
}

// planLinks plans the links that have no plan yet; with early, only those
// that have operations before the instance starts.
func (ip *instancePlanning) planLinks(ctx context.Context, early bool) error {
	beforeStart := func(b binding) bool { return b.phase() == plugin.PhaseInstall && b.name != opEstablish }
	for _, l := range ip.instance.links {
		if ip.links[l] == nil && (!early || slices.ContainsFunc(l.subject().bindings(), beforeStart)) {
			if err := ip.planLink(ctx, l); err != nil {
				return err
			}
		}
	}
	return nil
}

func (ip *instancePlanning) planLink(ctx context.Context, l *link) error {
	plan, groups := &plannedChange{}, l.subject().byPlugin()
	ip.links[l] = plan
	// One that no workflow runs is only checked, which need not be repeated.
	if len(groups) == 0 || (!slices.ContainsFunc(l.subject().bindings(), binding.inWorkflow) && ip.engine.ledger.link(l.key) != nil) {
		return nil
	}
	target := ip.planOf(l.target)
	established := hasProgress(ip.engine.ledger.progress(l.subject()))
	newEnd := ip.recreated() || target.recreated() ||
		(!established && (ip.fresh || ip.instancePlan.action == plugin.ActionCreate || target.action == plugin.ActionCreate))
	goal := plugin.GoalConverge
	if newEnd {
		goal = plugin.GoalReplace
	}
	for _, operations := range groups {
		answer, err := ip.ask(ctx, question{operations, goal, newEnd, ip.doomed})
		if err != nil {
			return err
		}
		plan.take(operations[0].pluginID(), answer)
		ip.expect(l.source, answer.Attributes, answer.Open)
		ip.expect(l.target, answer.TargetAttributes, false)
	}
	switch {
	case !established && len(l.subject().installKeys()) > 0:
		plan.action = plugin.ActionCreate
	case !established:
		plan.action = plugin.ActionNone
	case newEnd:
		plan.action, plan.fields = plugin.ActionReplace, nil
		plan.reasons = []string{fmt.Sprintf("%s is recreated", l.target.id)}
	case plan.action != plugin.ActionReplace:
		if plan.action == plugin.ActionCreate {
			plan.action, plan.again = plugin.ActionUpdate, l.subject().installKeys()
		}
		ip.addRemaining(plan, l.subject())
	}
	return nil
}

// doomedDependencies gathers the claims that are deleted among an instance's dependencies, direct or not.
func (p *planner) doomedDependencies(i *instance) map[string]string {
	var doomed map[string]string
	for _, needed := range i.dependencies() {
		plan := p.planOf(needed)
		record := p.engine.ledger.instance(needed.key)
		deleted := plan.action == plugin.ActionReplace && !plan.createFirst && record.Claim != ""
		if !deleted && len(plan.doomed) == 0 {
			continue
		}
		if doomed == nil {
			doomed = map[string]string{}
		}
		maps.Copy(doomed, plan.doomed)
		if deleted {
			doomed[record.Claim] = needed.node.Name
		}
	}
	return doomed
}
