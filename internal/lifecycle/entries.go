package lifecycle

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// ownEntry is an effect that a node has on an object.
type ownEntry struct {
	key string
	// holder is "" for the node's own object.
	holder gcp.Ref
	entry  Object
}

// AddEntry puts an entry into the node's object, by [Type.Entry], for as
// long as the node asks for it under that name.
func (s *Spec) AddEntry(name string, entry Object) {
	s.entries = append(s.entries, ownEntry{key: mutation.EntryPrefix + name, entry: entry})
}

// AddEntryTo is [Spec.AddEntry] for another holder. A new entry is put in before the one that it follows is taken out.
func (s *Spec) AddEntryTo(holder gcp.Ref, entry Object) {
	digest := sha256.Sum256(fmt.Append(nil, holder, entry))
	key := fmt.Sprintf("%s%x", mutation.EntryPrefix, digest[:8])
	if !slices.ContainsFunc(s.entries, func(e ownEntry) bool { return e.key == key }) {
		s.entries = append(s.entries, ownEntry{key, gcp.Ref(s.Public(string(holder))), entry})
	}
}

// recordedEntries returns those that the memo came with, and still has.
func (s *Spec) recordedEntries() (records []*mutation.Record) {
	for _, key := range s.memo.Stored {
		if rec := s.memo.Get(key); strings.HasPrefix(key, mutation.EntryPrefix) && rec != nil && rec.Ref != "" {
			records = append(records, rec)
		}
	}
	return records
}

// staleEntries returns the recorded entries that the spec does not list, which is
// all of them in a task that has not described the node.
func (s *Spec) staleEntries() []*mutation.Record {
	return slices.DeleteFunc(s.recordedEntries(), func(rec *mutation.Record) bool {
		return slices.ContainsFunc(s.entries, func(e ownEntry) bool { return e.key == rec.Key && fields.Same(e.entry, rec.Entry) })
	})
}

// overwrites reports whether one of the node's entries takes the place of a recorded one.
func (s *Spec) overwrites(e *Effect, stale *mutation.Record) bool {
	return e.Whole && slices.ContainsFunc(s.entries, func(own ownEntry) bool { return own.holder == stale.Ref })
}

// entriesOutside returns the recorded entries that would outlast the node's object.
func (s *Spec) entriesOutside(main *mutation.Record) []*mutation.Record {
	return slices.DeleteFunc(s.recordedEntries(), func(rec *mutation.Record) bool {
		return main.Made() && (rec.Ref == main.Ref || parentOf(rec.Ref) == main.Ref)
	})
}

// recordForEntry starts the record of an entry of the node whose own object is main.
func (r *Run) recordForEntry(own ownEntry, main gcp.Ref) *mutation.Record {
	holder := cmp.Or(own.holder, main)
	rec := mutation.NewRecord(own.key, r.nodeType.Entry.conventionsOf(r.Spec, holder), holder)
	rec.Entry = own.entry
	return rec
}

func (r *Run) convergeEntries(ctx context.Context, main *mutation.Record) error {
	stale := r.staleEntries()
	if len(r.entries) == 0 || r.entries[0].holder == "" { // the new may need the place or the name of the old
		if err := r.takeOutEntries(ctx, stale); err != nil {
			return err
		}
		stale = nil
	}
	var records []*mutation.Record
	for _, wanted := range r.entries {
		rec := r.memo.Get(wanted.key)
		if rec == nil || rec.Ref == "" {
			rec = r.recordForEntry(wanted, main.Ref)
		}
		records = append(records, rec)
	}
	putIn := func(rec *mutation.Record) error { return r.putIn(ctx, rec, main) }
	if err := r.eachEntry(ctx, records, putIn); err != nil {
		return err
	}
	if err := r.takeOutEntries(ctx, stale); err != nil || len(stale) == 0 {
		return err
	}
	// A holder can have two names, as a project has an id and a number. Then what was found there has just been taken out.
	return r.eachEntry(ctx, slices.DeleteFunc(records, func(rec *mutation.Record) bool { return rec.Added }), putIn)
}

// eachEntry acts on records in turn or, if their holders merge requests, side by side.
func (r *Run) eachEntry(ctx context.Context, records []*mutation.Record, act func(*mutation.Record) error) error {
	failures := make([]error, len(records))
	var acting sync.WaitGroup
	for i, rec := range records {
		if r.nodeType.Entry.Shared {
			acting.Go(func() {
				// One node may give up the very entry that another is putting in.
				release, err := r.plugin.locks.hold(ctx, rec.Key)
				if failures[i] = err; err == nil {
					defer release()
					failures[i] = act(rec)
				}
			})
		} else if err := act(rec); err != nil {
			return err
		}
	}
	acting.Wait()
	return cmp.Or(failures...)
}

func (r *Run) putIn(ctx context.Context, rec, main *mutation.Record) (err error) {
	// A holder with no id of its own is another one once its parent is.
	if recorded := rec.ParentID; rec.Ref != main.Ref {
		if err := r.sender.NoteParent(ctx, rec); err != nil && !errors.Is(err, gcp.ErrForbidden) { // a role may allow the change alone
			return err
		}
		rec.Added = rec.Added && (recorded == "" || recorded == rec.ParentID)
	}
	added := rec.Added
	if e, ours := r.nodeType.Entry, main.Made() && (rec.Ref == main.Ref || !r.nodeType.Entry.Shared); e.Members != nil {
		err = e.addMember(ctx, r, rec, false, ours)
	} else {
		err = e.add(ctx, r, rec, ours)
	}
	if err != nil {
		return err
	}
	rec.State = mutation.Established
	if r.memo.Keep(rec); r.nodeType.Entry.Shared {
		// Once another node leaves the entry to this one, only this record says that it is ours.
		if rec.Added && !added {
			err = r.sender.Checkpoint(ctx, rec)
		}
		r.outlook.want(rec.Key, r.Node.ID, err == nil)
	}
	return err
}

func (r *Run) takeOutEntries(ctx context.Context, records []*mutation.Record) error {
	return r.eachEntry(ctx, records, func(rec *mutation.Record) error {
		e := r.nodeType.Entry
		r.outlook.want(rec.Key, r.Node.ID, false)
		var err error
		if !r.overwrites(e, rec) { // or it would undo the entry that has followed it
			err = r.sender.FinishAdd(ctx, rec)
		}
		switch {
		case err != nil, !rec.Added, e.Remove == nil, r.IsGoing(rec.Ref), e.Shared && r.outlook.othersWant(rec.Key, r.Node.ID):
		case e.Members != nil:
			err = e.removeMember(ctx, r, rec, rec.ID)
		default:
			err = e.remove(ctx, r, rec)
		}
		if err == nil {
			r.memo.Forget(rec)
		}
		return err
	})
}
