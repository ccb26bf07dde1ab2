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
)

// vaguePrefix starts the planned field that stands for whatever an input, once
// known, turns out to change.
const vaguePrefix = "input "

// allows reports whether the confirmed plan covers a change at a path.
func (r *Run) allows(path string) bool {
	if r.Self().IsNew() && r.nodeType != nil && fields.Under(path, r.nodeType.Later...) {
		return true
	}
	return r.Planned() == nil || slices.ContainsFunc(r.Planned().Fields, func(planned string) bool {
		return strings.HasPrefix(planned, vaguePrefix) || fields.Under(path, planned) || fields.Under(planned, path)
	})
}

func (r *Run) allowedSteps(want *resource, rec *record, live Object) []step {
	return slices.DeleteFunc(want.compare(rec, live, r.ignored), func(s step) bool { return !r.allows(want.pathOf(s.Change)) })
}

// update changes an object in place, as far as the plan allows, and returns it.
func (r *Run) update(ctx context.Context, want *resource, rec *record, live Object) (Object, error) {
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
	var err error
	switch {
	case confirmed && live["status"] == "TERMINATED": // the plan saw it running, so a plugin that died had stopped it
	case !stopsMachine(steps, live):
		return r.runUpdates(ctx, want, rec, live)
	case !confirmed:
		return nil, errors.New("the change would stop the VM, which no plan has confirmed; run `provision install`")
	default:
		if live, err = r.power(ctx, rec, live, "stop"); err != nil {
			return nil, err
		}
	}
	live, err = r.runUpdates(ctx, want, rec, live)
	if rec.Intent != nil {
		return nil, err
	}
	live, startErr := r.power(ctx, rec, live, "start") // a refused change must not leave it down
	return live, cmp.Or(err, startErr)
}

func (r *Run) power(ctx context.Context, rec *record, live Object, method string) (Object, error) {
	r.Host.Progress("waiting for " + rec.Ref.Name() + " to " + method)
	return r.edit(ctx, rec, live, func(Object) ([]gcp.Request, intent) {
		return []gcp.Request{Post(rec.Ref, method, nil)}, intent{}
	})
}

func (r *Run) runUpdates(ctx context.Context, want *resource, rec *record, live Object) (_ Object, err error) {
	for i := range want.kind.Updates {
		update := &want.kind.Updates[i]
		// The same paths are recorded even if a second reading finds them done.
		planned := changesOf(r.stepsOf(update, want, rec, live), step.recorded)
		if len(planned) == 0 {
			continue
		}
		done := intent{Body: fields.Apply(rec.Applied.Body, planned)}
		for _, change := range planned {
			done.Paths = append(done.Paths, change.Path.String())
		}
		r.Host.Progress("updating " + strings.Join(done.Paths, ", "))
		live, err = r.edit(ctx, rec, live, func(live Object) ([]gcp.Request, intent) {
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

func (r *Run) stepsOf(update *Update, want *resource, rec *record, live Object) []step {
	return slices.DeleteFunc(r.allowedSteps(want, rec, live), func(s step) bool { return s.update != update })
}
