package lifecycle

import (
	"context"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// ownEntry is an effect that a node has on its own object.
type ownEntry struct {
	key   string
	entry Object
}

// AddEntry puts an entry into the node's object, by [Type.Entry], for as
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
		if err := effect.takeOut(ctx, r, rec); err != nil {
			return err
		}
		r.memo.Forget(rec)
	}
	for _, wanted := range r.entries {
		rec := r.memo.Get(wanted.key)
		if rec == nil || rec.Ref == "" {
			rec = r.entryRecord(wanted.key, holder.Ref, wanted.entry)
		}
		if err := effect.putIn(ctx, r, rec, holder.Made()); err != nil {
			return err
		}
		rec.State = mutation.Established
		r.memo.Keep(rec)
	}
	return nil
}

func (e *Effect) putIn(ctx context.Context, r *Run, rec *mutation.Record, ours bool) error {
	if e.Members != nil {
		return e.addMember(ctx, r, rec, false, ours)
	}
	return e.add(ctx, r, rec, ours)
}

func (e *Effect) takeOut(ctx context.Context, r *Run, rec *mutation.Record) error {
	switch {
	case !rec.Added:
		return nil
	case e.Members != nil:
		return e.removeMember(ctx, r, rec, rec.ID)
	}
	return e.remove(ctx, r, rec)
}

func (d *planBuilder) listStaleEntries(t *Type) {
	for _, rec := range d.staleEntries() {
		d.Fields = append(d.Fields, plugin.FieldChange{Path: t.Entry.Field, Old: shown(rec.Entry)})
	}
}

// planEntries lists the entries that an object will lose and gain. holder is "" for a new one.
func (d *planBuilder) planEntries(ctx context.Context, t *Type, holder gcp.Ref, live Object) (err error) {
	d.listStaleEntries(t)
	if len(d.entries) > 0 && t.Entry.Members != nil && holder != "" {
		if live, err = d.members(ctx, t.Entry, holder); err != nil {
			return err
		}
	}
	stale := d.staleEntries()
	for _, wanted := range d.entries {
		rec := d.memo.Get(wanted.key)
		recorded := rec != nil && rec.State == mutation.Established && !slices.Contains(stale, rec)
		if !recorded || !t.Entry.Holds(live, wanted.entry) {
			d.Fields = append(d.Fields, plugin.FieldChange{Path: t.Entry.Field, New: fields.ToContract(shown(wanted.entry)), Drift: recorded})
		}
	}
	return nil
}
