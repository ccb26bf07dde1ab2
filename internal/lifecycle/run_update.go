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
	if r.Self().IsNew() && r.nodeType != nil && fields.Under(path, r.nodeType.Later...) {
		return true
	}
	return r.Planned() == nil || slices.ContainsFunc(r.Planned().Fields, func(planned string) bool {
		return strings.HasPrefix(planned, deferredPrefix) || fields.Under(path, planned) || fields.Under(planned, path)
	})
}

func (r *Run) allowedSteps(want *resource, rec *mutation.Record, live Object) []step {
	return slices.DeleteFunc(want.compare(rec, live, r.ignored), func(s step) bool { return !r.allows(want.pathOf(s.Change)) })
}

// update changes an object in place, as far as the plan allows, and returns it.
func (r *Run) update(ctx context.Context, want *resource, rec *mutation.Record, live Object) (Object, error) {
	steps := r.allowedSteps(want, rec, live)
	for _, each := range steps {
		if each.refuse != "" {
			return nil, errors.New(each.refuse)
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

func (r *Run) power(ctx context.Context, rec *mutation.Record, live Object, verb string, request func(gcp.Ref) gcp.Request) (Object, error) {
	r.Host.Progress("waiting for " + rec.Ref.Name() + " to " + verb)
	return r.sender.Edit(ctx, rec, live, func(Object) ([]gcp.Request, mutation.Intent) {
		return []gcp.Request{request(rec.Ref)}, mutation.Intent{}
	})
}

func (r *Run) runUpdates(ctx context.Context, want *resource, rec *mutation.Record, live Object) (_ Object, err error) {
	for i := range want.kind.Updates {
		update := &want.kind.Updates[i]
		// The same paths are recorded even if a second reading finds them done.
		planned := changesOf(r.stepsOf(update, want, rec, live), step.recorded)
		if len(planned) == 0 {
			continue
		}
		done := mutation.Intent{Body: fields.Apply(rec.Applied.Body, planned)}
		for _, change := range planned {
			done.Paths = append(done.Paths, change.Path.String())
		}
		r.Host.Progress("updating " + strings.Join(done.Paths, ", "))
		live, err = r.sender.Edit(ctx, rec, live, func(live Object) ([]gcp.Request, mutation.Intent) {
			changes := slices.DeleteFunc(changesOf(r.stepsOf(update, want, rec, live), step.effective), func(c fields.Change) bool { return c.Met })
			if len(changes) == 0 {
				return nil, done
			}
			edit := Edit{Ref: rec.Ref, Live: live, Next: fields.Apply(live, changes), Applied: rec.Applied.Body, Changes: changes}
			return update.Send(edit), done
		})
		if err != nil {
			return live, err
		}
	}
	return live, nil
}

func (r *Run) stepsOf(update *Update, want *resource, rec *mutation.Record, live Object) []step {
	return slices.DeleteFunc(r.allowedSteps(want, rec, live), func(s step) bool { return s.update != update })
}
