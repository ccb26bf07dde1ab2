package lifecycle

import (
	"context"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// ownEntry is an effect that an external node has on its own object.
type ownEntry struct {
	key   string
	entry Object
}

// AddEntry puts an entry into the node's external object, by [Type.Entry], for as
// long as the node asks for it under that name.
func (s *Spec) AddEntry(name string, entry Object) {
	s.entries = append(s.entries, ownEntry{mutation.EntryPrefix + name, entry})
}

// staleEntries returns the recorded entries that the spec does not list, which is
// all of them in a task that has not described the node.
func (s *Spec) staleEntries() (stale []*mutation.Record) {
	for _, key := range s.memo.Stored {
		rec := s.memo.Get(key)
		wanted := func(e ownEntry) bool { return e.key == key && fields.Same(e.entry, rec.Entry) }
		if strings.HasPrefix(key, mutation.EntryPrefix) && rec != nil && !slices.ContainsFunc(s.entries, wanted) {
			stale = append(stale, rec)
		}
	}
	return stale
}

func (r *Run) convergeEntries(ctx context.Context, holder *mutation.Record) error {
	effect := r.nodeType.Entry
	for _, rec := range r.staleEntries() {
		if err := r.sender.FinishAdd(ctx, rec); err != nil {
			return err
		}
		if rec.Added {
			if err := effect.remove(ctx, r, rec); err != nil {
				return err
			}
		}
		r.memo.Forget(rec)
	}
	for _, wanted := range r.entries {
		rec := r.memo.Get(wanted.key)
		if rec == nil || rec.Ref == "" {
			rec = r.entryRecord(wanted.key, holder.Ref, wanted.entry)
		}
		if err := effect.add(ctx, r, rec, false); err != nil {
			return err
		}
		rec.State = mutation.Established
		r.memo.Keep(rec)
	}
	return nil
}

// planEntries lists the entries that an external object will lose and gain.
func (d *planBuilder) planEntries(t *Type, live Object) {
	stale := d.staleEntries()
	for _, rec := range stale {
		d.Fields = append(d.Fields, plugin.FieldChange{Path: t.Entry.Field, Old: shown(rec.Entry)})
	}
	for _, wanted := range d.entries {
		rec := d.memo.Get(wanted.key)
		recorded := rec != nil && rec.State == mutation.Established && !slices.Contains(stale, rec)
		if !recorded || !t.Entry.Holds(live, wanted.entry) {
			d.Fields = append(d.Fields, plugin.FieldChange{Path: t.Entry.Field, New: fields.ToContract(shown(wanted.entry)), Drift: recorded})
		}
	}
}
