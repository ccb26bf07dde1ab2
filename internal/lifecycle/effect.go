package lifecycle

import (
	"context"
	"maps"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Effect is what a relationship does: it puts an entry into an object, its
// holder, and takes it out again.
type Effect struct {
	// Establish and Unlink are the tasks. Unlink is "" if there is no undoing it.
	Establish, Unlink string
	// Field is what a plan calls the entry.
	Field string
	// Bind reads the operation's inputs. With no holder, nothing in GCP changes.
	Bind func(s *Spec) (holder gcp.Ref, entry Object)
	// Holds reports whether an object, or the body of one, has the entry.
	Holds func(holder, entry Object) bool
	// Add and Remove are called only when there is something to do. Remove is nil for a node's entry that stays for good.
	Add, Remove func(b Binding) []gcp.Request

	// Everything below is optional.

	// Members lists the entries of a holder that does not show them itself.
	// Such entries are independent, and so are added side by side.
	Members func(ctx context.Context, client *gcp.Client, holder gcp.Ref) (Object, error)
	// Displaces returns what Add would remove, for Remove to put back.
	Displaces func(holder Object) Object
	// Substitute returns what to put back if GCP rejects what was displaced.
	Substitute func(displaced Object) Object
	// Holders, if set, are the conventions of a holder that the catalog does not know by its ref.
	Holders *mutation.Conventions
	// Shared says that the holder merges the requests of many nodes, which may want the same entry.
	// Its entries are added side by side, and stay while any node wants them.
	Shared bool
	// Whole says that a holder has only one entry, so that a new one overwrites the last.
	Whole bool
	// Note, if set, returns what a plan says of adding an entry to a holder, which may be nil.
	Note func(s *Spec, holder, entry Object) string
	// Fallback returns other requests that take the entry out, once GCP has kept refusing those of Remove as in use.
	// If there are none, it tells the user what to do.
	Fallback func(s *Spec, b Binding) (requests []gcp.Request, advice string)
	// Outage, if set, says what stops serving when a node's entry is put into a holder that exists, or taken out.
	Outage string
	// EndsWithSource says that deleting the source's object removes the entry.
	EndsWithSource bool
	// Attributes returns runtime properties for the end whose object is the
	// holder, beside its snapshot; without a holder, for the source.
	Attributes func(end Peer, holder, entry Object) Object
	// Predict turns a copy of the holder into what Add will leave.
	Predict func(holder, entry Object)
}

// Binding is what an effect's requests are made from.
type Binding struct {
	Ref gcp.Ref
	// Live is the holder as just read.
	Live, Entry Object
	// Target is the relationship's. It and Lookups are for Add, where the holder shows its entries.
	Target Peer
	*Lookups
	// Again says, for Add, that we had added the entry before, and the holder has lost it.
	Again bool
	// Restore is, for Remove, what belongs in the entry's place.
	Restore Object
	// Wanted is, for Remove, what the holder's node asks for, which must stay.
	Wanted Object
}

func (e *Effect) key() string { return mutation.EffectPrefix + e.Establish }

func (e *Effect) conventionsOf(s *Spec, holder gcp.Ref) *mutation.Conventions {
	if e.Holders != nil {
		return e.Holders
	}
	return s.catalog("", holder)
}

// entryRecord starts the record of an entry in a holder.
func (s *Spec) entryRecord(key string, holder gcp.Ref, entry Object) *mutation.Record {
	rec := mutation.NewRecord(key, s.catalog("", holder), holder)
	rec.Entry = entry
	return rec
}

// purposeFor marks the requests whose outcome decides whose an entry is, which
// is in question only where the holder is not ours.
func (s *Spec) purposeFor(rec *mutation.Record, purpose mutation.Purpose) mutation.Purpose {
	if _, held := s.end(rec.Ref); held.Made() {
		return ""
	}
	return purpose
}

// idOf returns the id that an end has for the holder of an entry, or "".
func idOf(end Peer, rec *mutation.Record) string {
	if end.Node == nil {
		return ""
	}
	return rec.Of.Ownership.ID(end.Attributes)
}

// publish refreshes the snapshot of the end that is the holder. live is nil if
// that snapshot is already fresh.
func (e *Effect) publish(r *Run, rec *mutation.Record, live, entry Object) {
	source, target := e.attributes(r.Spec, rec.Ref, live, entry)
	r.changes.Attributes, r.changes.TargetAttributes = source, target
}

func (e *Effect) attributes(s *Spec, holder gcp.Ref, live, entry Object) (source, target plugin.Values) {
	end, _ := s.end(holder)
	if end.Node == nil {
		return nil, nil
	}
	wanted := Object{}
	if maps.Copy(wanted, live); live == nil {
		live = end.Attributes
	}
	if e.Attributes != nil {
		maps.Copy(wanted, e.Attributes(end, live, entry))
	}
	edits := changedAttributes(end.Node, wanted, s.catalog("", holder))
	if end.Node == &s.Node {
		return edits, nil
	}
	return nil, edits
}
