package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// instancePlanning works out the intent for one instance. Others see its
// attributes as they develop, and the rest once it is published.
type instancePlanning struct {
	*planner
	instanceIntent
	instance *instance
	record   *state.Instance
	// shared is what the planner holds for the instance meanwhile.
	shared *instanceIntent
}

func (p *planner) planInstance(ctx context.Context, i *instance) error {
	ip := &instancePlanning{planner: p, instance: i, record: p.engine.ledger.instance(i.key), shared: &instanceIntent{}}
	ip.fresh, ip.doomed = !begun(ip.record), p.doomedUnder(i)
	if ip.record != nil {
		ip.shared.attributes, ip.claim = ip.record.Attributes, ip.record.Claim
	}
	p.mu.Lock()
	p.intents[i.key] = ip.shared
	p.mu.Unlock()

	ip.undermined = p.scope != nil && (len(ip.doomed) > 0 || p.undermines(i))
	if p.scope == nil || p.scope[i.key] || (ip.undermined && !ip.fresh) {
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
	ip.instanceIntent.attributes, ip.open = ip.shared.attributes, ip.shared.open
	*ip.shared = ip.instanceIntent
}

func (ip *instancePlanning) plan(ctx context.Context) error {
	ip.examined, ip.links = true, map[*link]*intent{}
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
	if ip.renewed() {
		clear(ip.links)
	}
	if !ip.fresh && !ip.gone {
		if err := ip.planPolicy(ip.instance, &ip.instanceIntent); err != nil {
			return err
		}
	}
	ip.publish()
	return ip.planLinks(ctx, false)
}

// goal tells whether the engine has its own reason to make the instance anew.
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
	var host *instanceIntent
	if i.host != nil && i.host != i {
		host = ip.planner.intent(i.host)
	}
	switch {
	case retyped:
		ip.reasons, ip.retyped = []string{fmt.Sprintf("its type was %s", ip.record.Type)}, true
		return plugin.GoalConverge, true, nil
	case host != nil && host.renewed() && ip.record.Claim == "":
		// What owns nothing of its own lives on the host, and goes with it.
		ip.reasons, ip.gone = []string{fmt.Sprintf("its host %s is made anew", i.host.id)}, host.gone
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
	renewing := -1
	for n := range groups {
		if err := ask(n, goal); err != nil {
			return err
		}
		if goal == plugin.GoalConverge && !ip.fresh && (answers[n].Gone || answers[n].Action == plugin.ActionReplace) {
			renewing = n
			break
		}
		if goal == plugin.GoalConverge {
			ip.expect(ip.instance, answers[n].Attributes, answers[n].Open)
		}
	}
	for n := range groups {
		// One plugin's replacement is everyone's.
		if renewing >= 0 && n != renewing {
			if err := ask(n, plugin.GoalReplace); err != nil {
				return err
			}
		}
	}
	renew := blank || goal == plugin.GoalReplace || renewing >= 0
	if renew {
		ip.forget()
	}
	for n, answer := range answers {
		ip.take(groups[n][0].pluginID(), answer)
		if renew {
			ip.expect(ip.instance, answer.Attributes, answer.Open)
		}
		if answer.Claim != "" {
			ip.claim = answer.Claim
		}
	}
	ip.decide(renew)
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
	in := p.intents[i.key]
	in.attributes, in.open = patched(in.attributes, edits), in.open || open
}

// decide joins the plugins' actions with what the record still owes.
func (ip *instancePlanning) decide(renew bool) {
	own := &ip.instanceIntent
	own.gone = own.gone || (renew && own.anyProposal(func(p plugin.Proposal) bool { return p.Gone }))
	switch {
	case own.fresh || own.gone:
		own.action = plugin.ActionCreate
	case renew:
		own.action = plugin.ActionReplace
		own.createFirst = own.anyProposal(func(p plugin.Proposal) bool { return p.CreateFirst }) &&
			!own.anyProposal(func(p plugin.Proposal) bool { return p.Claim != "" && !p.CreateFirst })
	case ip.record.State != started:
		own.action = max(own.action, plugin.ActionUpdate)
		own.reasons = with(own.reasons, "it was left "+ip.record.State)
	default:
		own.action = min(own.action, plugin.ActionUpdate)
		ip.addOwed(&own.intent, ip.instance.subject())
	}
	if ip.rolling && ip.record != nil && ip.record.Unchecked {
		own.action, own.reasons = max(own.action, plugin.ActionUpdate), with(own.reasons, "it has yet to pass its health check")
	}
	if own.heal = ip.planner.heal[ip.instance.key] && !renew; own.heal {
		own.action, own.reasons = max(own.action, plugin.ActionUpdate), with(own.reasons, "it is unhealthy")
	}
}

// addOwed makes an update of a subject that has install operations left to run.
func (p *planner) addOwed(in *intent, of subject) {
	progress := p.engine.ledger.progress(of)
	if p.engine.config.RunScripts {
		in.again = with(in.again, progress.Skipped...)
		progress.Done = without(progress.Done, progress.Skipped...)
	}
	for _, key := range without(of.installKeys(), progress.Done...) {
		in.action = max(in.action, plugin.ActionUpdate)
		if len(in.fields) == 0 {
			in.reasons = with(in.reasons, shortName(key)+" has yet to run")
		}
	}
}

// planLinks plans the links that have no intent yet; with early, only those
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
	in, groups := &intent{}, l.subject().byPlugin()
	ip.links[l] = in
	// One that no workflow runs is only checked, which need not be repeated.
	if len(groups) == 0 || (!slices.ContainsFunc(l.subject().bindings(), binding.inWorkflow) && ip.engine.ledger.link(l.key) != nil) {
		return nil
	}
	target := ip.planner.intent(l.target)
	established := advanced(ip.engine.ledger.progress(l.subject()))
	anew := ip.renewed() || target.renewed() ||
		(!established && (ip.fresh || ip.instanceIntent.action == plugin.ActionCreate || target.action == plugin.ActionCreate))
	goal := plugin.GoalConverge
	if anew {
		goal = plugin.GoalReplace
	}
	for _, operations := range groups {
		answer, err := ip.ask(ctx, question{operations, goal, anew, ip.doomed})
		if err != nil {
			return err
		}
		in.take(operations[0].pluginID(), answer)
		ip.expect(l.source, answer.Attributes, answer.Open)
		ip.expect(l.target, answer.TargetAttributes, false)
	}
	switch {
	case !established && len(l.subject().installKeys()) > 0:
		in.action = plugin.ActionCreate
	case !established:
		in.action = plugin.ActionNone
	case anew:
		in.action, in.fields = plugin.ActionReplace, nil
		in.reasons = []string{fmt.Sprintf("%s is made anew", l.target.id)}
	case in.action != plugin.ActionReplace:
		if in.action == plugin.ActionCreate {
			in.action, in.again = plugin.ActionUpdate, l.subject().installKeys()
		}
		ip.addOwed(in, l.subject())
	}
	return nil
}

// doomedUnder gathers the claims that are deleted beneath an instance.
func (p *planner) doomedUnder(i *instance) map[string]string {
	var doomed map[string]string
	for _, needed := range i.dependencies() {
		in := p.intent(needed)
		record := p.engine.ledger.instance(needed.key)
		deleted := in.action == plugin.ActionReplace && !in.createFirst && record.Claim != ""
		if !deleted && len(in.doomed) == 0 {
			continue
		}
		if doomed == nil {
			doomed = map[string]string{}
		}
		maps.Copy(doomed, in.doomed)
		if deleted {
			doomed[record.Claim] = needed.node.Name
		}
	}
	return doomed
}
