package lifecycle

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// step is a change, and what can be done about it.
type step struct {
	fields.Change
	update *Update // nil if it takes a replacement
	refuse string
	// linked is the relationship's form of an entry that the settings drop. It
	// takes the entry's place in the object, though not in the record.
	linked any
}

// compare finds what differs between an object of ours and its description.
func (want *resource) compare(rec *mutation.Record, live Object, ignored []string) []step {
	var steps []step
	for _, change := range rec.Diff(want.body, live) {
		if fields.Under(change.Path.String(), ignored...) {
			continue
		}
		next := step{Change: change}
		if change.New == nil && change.Path[len(change.Path)-1].Entry && !change.Met {
			next.linked = change.Path.At(want.linked)
			next.Met = next.linked != nil && want.kind.Rules.Same(next.linked, change.Old)
		}
		var verdict Verdict
		if at := slices.IndexFunc(want.kind.Updates, func(u Update) bool { return u.takes(change.Path.Pattern()) }); at >= 0 {
			if next.update = &want.kind.Updates[at]; next.update.Judge != nil && !change.Met {
				verdict = next.update.Judge(change, live)
			}
		}
		if verdict.Replace {
			next.update = nil
		}
		// What cannot change in place cannot drift either: that is the server's respelling.
		harmless := change.Drift || change.Met || change.New == nil && fields.IsZero(change.Old)
		if next.refuse = verdict.Refuse; !verdict.Ignore && (next.update != nil || !harmless) {
			steps = append(steps, next)
		}
	}
	return steps
}

// effective is the change to the object.
func (s step) effective() fields.Change {
	if s.linked != nil {
		s.New = s.linked
	}
	return s.Change
}

// recorded is the change to the body on record.
func (s step) recorded() fields.Change { return s.Change }

func changesOf(steps []step, view func(step) fields.Change) []fields.Change {
	changes := make([]fields.Change, len(steps))
	for i, each := range steps {
		changes[i] = view(each)
	}
	return changes
}

func (want *resource) mustReplace(rec *mutation.Record, live Object) bool {
	return rec.WantedRef() != want.ref || slices.ContainsFunc(want.compare(rec, live, nil), func(s step) bool { return s.update == nil })
}

// pathOf is a change's path as a plan shows it.
func (want *resource) pathOf(change fields.Change) string {
	return strings.TrimPrefix(label(want.key)+"."+change.Path.String(), ".")
}

// pauseFor returns how a running object must be stopped for some steps, or nil.
func pauseFor(steps []step, live Object) *Pause {
	for _, s := range steps {
		if s.update != nil && s.update.Pause != nil && !s.Met && !s.update.Pause.IsPaused(live) {
			return s.update.Pause
		}
	}
	return nil
}

// pausedBy returns the pause that an object is in, or nil.
func (k *Kind) pausedBy(live Object) *Pause {
	for _, update := range k.Updates {
		if update.Pause != nil && update.Pause.IsPaused(live) {
			return update.Pause
		}
	}
	return nil
}
