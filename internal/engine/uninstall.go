package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// uninstall removes a recorded object. The record goes too, unless the
// instance is to be recreated.
func (r *run) uninstall(ctx context.Context, step Step, i *instance, plan *instancePlan) error {
	ledger := r.engine.ledger
	record := ledger.instance(i.key)
	inService := slices.Contains([]string{starting, started, stopping}, record.State)
	failed := false
	for _, stage := range uninstallStages {
		var err error
		switch {
		case stage.onLinks:
			reversed := slices.Clone(i.links)
			slices.Reverse(reversed)
			err = eachLink(reversed, true, func(l *link) error { return r.unlink(ctx, step, l) })
		case begun(record) && !plan.gone && (inService || !stage.service):
			err = r.uninstallStage(ctx, step, i.subject(), plan.action, stage)
		}
		if errors.Is(err, errDeferred) {
			ledger.edit(func(tx *stateTx) { r.keepUsers(tx, i) })
			return err
		}
		if err != nil && (!r.ignoreFailure || interrupted(ctx, err)) {
			return err
		}
		if err != nil {
			failed = failed || !stage.service
			r.ignore(step, err)
		}
	}
	if record = ledger.instance(i.key); failed && (record.Claim != "" || record.Pending != "") {
		// Forgetting it would leave an orphan that nothing knows of.
		r.engine.emit(Event{Kind: Logged, Step: step, Level: plugin.LevelWarning, Message: fmt.Sprintf(
			"%s may still exist, so it stays in the state; uninstall again, or give it up with `provision forget %s`", record.Claim, i.node.Name)})
		return nil
	}
	ledger.edit(func(tx *stateTx) {
		tx.Instances[i.key] = nil
		for _, l := range i.links { // those whose unlink was deferred
			if tx.base.Links[l.key] != nil {
				tx.Links[l.key] = nil
			}
		}
		if r.desired.byKey[i.key] != nil {
			tx.Instances[i.key] = i.describe(state.Instance{State: uninitialized, Generation: record.Generation, Unchecked: record.Unchecked})
		}
	})
	return nil
}

// keepUsers has the former users of an instance whose deletion is deferred go on
// depending on it, so that a later run orders them as this one did.
func (r *run) keepUsers(tx *stateTx, deferred *instance) {
	for _, user := range r.recorded.instances {
		if record := tx.base.Instances[user.key]; record != nil && slices.Contains(user.dependencyIDs(), deferred.id) {
			tx.instance(user.key).DependsOn = with(record.DependsOn, deferred.id)
		}
	}
}

// unlink ends a relationship, and drops its record.
func (r *run) unlink(ctx context.Context, step Step, l *link) error {
	ledger := r.engine.ledger
	record := ledger.link(l.key)
	if record == nil {
		return nil
	}
	gone := func(i *instance) bool { return r.plans[i.key] != nil && r.plans[i.key].gone }
	vanished := gone(l.source) || gone(l.target)
	established := hasProgress(record.Progress) || len(record.Undone) > 0 || len(l.subject().installKeys()) == 0
	// A plugin may have made the effect along with the source.
	if source := ledger.instance(l.source.key); source != nil && source.Claim != "" {
		established = established || slices.ContainsFunc(l.subject().bind(opUnlink), func(b binding) bool { return source.Memos[b.pluginID()] != nil })
	}
	unreachable := vanished && slices.ContainsFunc(l.subject().bind(opUnlink), func(b binding) bool { return b.declared.OnHost })
	if established && !unreachable {
		err := r.uninstallStage(ctx, step, l.subject(), plugin.ActionDelete, stage{operation: opUnlink})
		if err != nil && (interrupted(ctx, err) || (!vanished && !r.ignoreFailure)) {
			return err
		}
		if err != nil {
			r.ignore(step, err)
		} else if slices.ContainsFunc(l.subject().bind(opUnlink), r.needsUndo) {
			return nil // it was deferred
		}
	}
	ledger.edit(func(tx *stateTx) { tx.Links[l.key] = nil })
	return nil
}

// shared returns the entries that an unlink must leave, which it can only while both ends stay.
func (r *run) shared(b binding) plugin.Values {
	stays := func(i *instance) bool { return r.desired.byKey[i.key] != nil && !r.plans[i.key].recreated() }
	if b.link == nil || !stays(b.link.source) || !stays(b.link.target) {
		return nil
	}
	return r.plans[b.link.source.key].proposals[b.pluginID()].Shared
}

// unlinking is put in a link's list of undone operations as soon as its done
// ones are cleared, so that it still counts as established.
const unlinking = "unlinking"

func (r *run) needsUndo(b binding) bool {
	return !slices.Contains(r.engine.ledger.progress(b.subject).Undone, b.key())
}

func (r *run) uninstallStage(ctx context.Context, step Step, of subject, action plugin.Action, stage stage) error {
	key := of.instance.key
	for _, b := range of.bind(stage.operation) {
		if !r.needsUndo(b) {
			continue
		}
		// Only what nothing takes the place of, or whose successor exists already, can wait.
		mayDefer := of.link == nil && !r.onlyRemoves && r.desired.byKey[key] == nil
		c := call{
			binding: b, step: step, planned: &plugin.Planned{Action: action, Shared: r.shared(b), MayDefer: mayDefer},
			// If the run ends here, an install must redo what this may have undone.
			before: func(tx *stateTx) {
				tx.setState(key, stage.during)
				progress := tx.progress(of)
				progress.Done = slices.DeleteFunc(slices.Clone(progress.Done), func(done string) bool { return !stage.service || startsService(done) })
				if of.link != nil {
					progress.Undone = with(progress.Undone, unlinking)
				}
			},
			after: func(tx *stateTx, _ bool) {
				tx.setState(key, stage.after)
				progress := tx.progress(of)
				progress.Undone = with(progress.Undone, b.key())
			},
		}
		if of.link == nil {
			c.following = following(b, uninstallStages, r.needsUndo)
		}
		if err := r.invoke(ctx, c); err != nil {
			return err
		}
		if mayDefer && r.needsUndo(b) {
			return errDeferred
		}
	}
	return nil
}
