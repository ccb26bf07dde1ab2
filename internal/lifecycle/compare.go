package lifecycle

import (
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// step is a change, and what can be done about it.
type step struct {
	fields.Change
	update *Update // nil if it takes a replacement
	Verdict
	// unknown says that the field is newer than the client library.
	unknown bool
	// linked is the relationship's form of an entry that the settings drop. It
	// takes the entry's place in the object, though not in the record.
	linked any
}

// compare finds what differs between an object of ours and its description.
func (want *resource) compare(rec *mutation.Record, live Object) []step {
	var steps []step
	for _, change := range want.differences(rec, live) {
		if want.ignores(change.Path) {
			continue
		}
		next := step{Change: change}
		if change.New == nil && change.Path[len(change.Path)-1].Entry && !change.Met {
			next.linked = change.Path.At(want.linked)
			next.Met = next.linked != nil && want.kind.Rules.Same(next.linked, change.Old)
		}
		class := want.kind.ClassOf(change.Path.Pattern())
		field, known := fields.Lookup(want.schema, change.Path.Pattern())
		if next.update, next.unknown = class.Update, !known && class.Update == nil && class.Listed != change.Path.Pattern(); next.unknown {
			next.update = want.kind.forOthers()
		} else if next.update != nil && next.update.Judge != nil && !change.Met {
			next.Verdict = next.update.Judge(change, live, want.body)
		}
		if next.Replace {
			next.update = nil
		}
		// What cannot change in place cannot drift either: that is the server's respelling.
		harmless := change.Drift || change.Met || change.New == nil && fields.IsZero(change.Old) || field.OutputOnly && class.Listed == ""
		// Nothing is stopped to drop a false flag that is false by default.
		if next.update != nil && next.update.Pause != nil && change.New == nil && change.Old == false && !want.kind.Rules.IsDefault(change.Path.Pattern(), true) {
			continue
		}
		if !next.Ignore && (next.update != nil || !harmless || next.Broken) {
			steps = append(steps, next)
		}
	}
	return steps
}

// differences are those from the wanted body, and the additions that it rules out.
func (want *resource) differences(rec *mutation.Record, live Object) []fields.Change {
	trusting := *rec
	if len(want.kind.Later) > 0 { // the first release took an insert's dropping such a field for an echo
		trusting.Applied.Echo = maps.Clone(rec.Applied.Echo)
		maps.DeleteFunc(trusting.Applied.Echo, func(path string, echo any) bool { return echo == nil && slices.Contains(want.kind.Later, path) })
	}
	var changes []fields.Change
	for _, change := range trusting.Diff(want.body, live) {
		if want.kind.Split == nil {
			changes = append(changes, change)
		} else {
			changes = append(changes, want.kind.Split(change)...)
		}
	}
	for _, added := range want.additions(rec, live) {
		container := want.kind.Rules.Container(added.Path)
		emptied := container != nil && container.At(want.body) != nil && fields.IsZero(container.At(want.body))
		covered := slices.ContainsFunc(changes, func(c fields.Change) bool { return fields.Under(added.Path.String(), c.Path.String()) })
		if (emptied || fields.Under(added.Path.String(), want.closed...)) && !covered {
			changes = append(changes, added)
		}
	}
	return changes
}

// additions are what the object has beyond the blueprint and its relationships.
func (want *resource) additions(rec *mutation.Record, live Object) []fields.Change {
	return slices.DeleteFunc(want.kind.Rules.Foreign(want.body, rec.Applied.Body, rec.Of.Ownership.Unmark(live)), func(added fields.Change) bool {
		return added.Path.At(want.linked) != nil || want.ignores(added.Path)
	})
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
	return rec.WantedRef() != want.ref || slices.ContainsFunc(want.compare(rec, live), func(s step) bool { return s.update == nil })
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
