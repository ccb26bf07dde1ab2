package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// deferredPrefix starts the planned field that stands for whatever an input, once
// known, turns out to change.
const deferredPrefix = "input "

// allows reports whether the confirmed plan covers a change at a path.
func (r *Run) allows(path string) bool {
	return r.Planned() == nil || slices.ContainsFunc(r.Planned().Fields, func(planned string) bool {
		return strings.HasPrefix(planned, deferredPrefix) || fields.Under(path, planned) || fields.Under(planned, path)
	})
}

func (r *Run) allowedSteps(want *resource, rec *mutation.Record, live Object) []step {
	return slices.DeleteFunc(want.compare(rec, live), func(s step) bool {
		return !want.whole && !r.allows(want.pathOf(s.Change)) && (!r.Self().IsNew() || !fields.Under(s.Path.Pattern(), want.kind.Later...))
	})
}

// update changes an object in place, as far as the plan allows, and returns it.
func (r *Run) update(ctx context.Context, want *resource, rec *mutation.Record, live Object) (Object, error) {
	steps := r.allowedSteps(want, rec, live)
	for _, each := range steps {
		if each.Refuse != "" {
			return nil, errors.New(each.Refuse)
		}
		if each.update == nil {
			return nil, fmt.Errorf("%s cannot change in place; run `provision install` to plan a replacement", want.pathOf(each.Change))
		}
	}
	confirmed := r.Planned() != nil && r.Planned().Disruptive
	pause := pauseFor(steps, live)
	var err error
	if confirmed && want.kind.Shrinks && want.kind.Spare != nil {
		if live, err = r.spare(ctx, want.kind, rec, live); err != nil {
			return nil, err
		}
	}
	switch {
	case confirmed && want.kind.pausedBy(live) != nil: // the plan saw it running, so a plugin that died had stopped it
		pause = want.kind.pausedBy(live)
	case pause == nil:
		return r.runUpdates(ctx, want, rec, live)
	case !confirmed:
		return nil, fmt.Errorf("the change would stop %s, which no plan has confirmed; run `provision install`", pause.What)
	default:
		if live, err = r.power(ctx, rec, live, "stop", pause.Stop); err != nil {
			return nil, err
		}
	}
	live, err = r.runUpdates(ctx, want, rec, live)
	if rec.Intent != nil {
		return nil, err
	}
	live, startErr := r.power(ctx, rec, live, "start", pause.Start) // a refused change must not leave it down
	return live, cmp.Or(err, startErr)
}

func (r *Run) spare(ctx context.Context, kind *Kind, rec *mutation.Record, live Object) (Object, error) {
	requests, err := kind.Spare(ctx, r, rec, live)
	if err != nil {
		return nil, err
	}
	return r.sender.Edit(ctx, rec, live, func(Object) ([]gcp.Request, mutation.Intent) { return requests, mutation.Intent{} })
}

func (r *Run) power(ctx context.Context, rec *mutation.Record, live Object, verb string, request func(gcp.Ref, Object) gcp.Request) (Object, error) {
	r.Host.Progress("waiting for " + rec.Ref.Name() + " to " + verb)
	return r.sender.Edit(ctx, rec, live, func(live Object) ([]gcp.Request, mutation.Intent) {
		return []gcp.Request{request(rec.Ref, live)}, mutation.Intent{}
	})
}

// runUpdates sends each update that has work, and fails if reading back shows that one had no effect.
func (r *Run) runUpdates(ctx context.Context, want *resource, rec *mutation.Record, live Object) (_ Object, err error) {
	rec.Ineffective = nil
	for steps, i := r.allowedSteps(want, rec, live), 0; i < len(want.kind.Updates); i++ {
		update := &want.kind.Updates[i]
		if own := stepsOf(update, steps); len(own) > 0 {
			if live, err = r.runUpdate(ctx, update, own, want, rec, live); err != nil {
				return live, err
			}
			steps = r.allowedSteps(want, rec, live)
		}
	}
	if len(rec.Ineffective) > 0 {
		return live, fmt.Errorf("GCP accepted the change to %s, but %s is as it was; correct the blueprint, or list the field in %s",
			strings.Join(rec.Ineffective, ", "), rec.Ref.Name(), ignoreInput)
	}
	return live, nil
}

func (r *Run) runUpdate(ctx context.Context, update *Update, steps []step, want *resource, rec *mutation.Record, live Object) (_ Object, err error) {
	// The same paths are recorded even if a second reading finds them done.
	done := mutation.Intent{Body: fields.Apply(rec.Applied.Body, changesOf(steps, step.recorded)), Before: Object{}}
	for _, each := range steps {
		if done.Paths = append(done.Paths, each.Path.String()); !each.Met && each.linked == nil {
			done.Before[each.Path.String()] = each.Path.At(rec.Of.Ownership.Unmark(live))
		}
	}
	r.Host.Progress("updating " + strings.Join(done.Paths, ", "))
	lookups := r.lookups(ctx)
	send := func(requests func(Edit) []gcp.Request, last mutation.Intent) (Object, error) {
		return r.sender.Edit(ctx, rec, live, func(live Object) ([]gcp.Request, mutation.Intent) {
			changes := changesOf(stepsOf(update, r.allowedSteps(want, rec, live)), step.effective)
			if changes = slices.DeleteFunc(changes, func(c fields.Change) bool { return c.Met }); len(changes) == 0 {
				return nil, last
			}
			edit := Edit{Ref: rec.Ref, Live: live, Next: fields.Apply(live, changes), Applied: rec.Applied.Body, Wanted: want.body, Changes: changes, Lookups: lookups}
			if planned := requests(edit); lookups.err == nil {
				return planned, last
			}
			return nil, mutation.Intent{}
		})
	}
	if update.First != nil {
		live, err = send(update.First, mutation.Intent{})
	}
	if err == nil {
		live, err = send(update.Send, done)
	}
	return live, cmp.Or(err, lookups.err)
}

func stepsOf(update *Update, steps []step) []step {
	return slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.update != update })
}
