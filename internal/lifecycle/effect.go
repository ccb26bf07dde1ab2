package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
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
	// Add and Remove are called only when there is something to do.
	Add, Remove func(b Binding) []gcp.Request

	// Everything below is optional.

	// Members lists the entries of a holder that does not show them itself.
	// Such entries are independent, and so are added side by side.
	Members func(ctx context.Context, client *gcp.Client, holder gcp.Ref) (Object, error)
	// Displaces returns what Add would remove, for Remove to put back.
	Displaces func(holder Object) Object
	// Substitute returns what to put back if GCP rejects what was displaced.
	Substitute func(displaced Object) Object
	// EndsWithSource says that deleting the source's object removes the entry.
	EndsWithSource bool
	// Attributes returns runtime properties for the end whose object is the
	// holder, beside its snapshot; without a holder, for the source.
	Attributes func(end Peer, holder, entry Object) Object
	// Foresee turns a copy of the holder into what Add will leave.
	Foresee func(holder, entry Object)
}

// Binding is what an effect's requests are made from.
type Binding struct {
	Ref gcp.Ref
	// Live is the holder as just read.
	Live, Entry Object
	// Restore is, for Remove, what belongs in the entry's place.
	Restore Object
}

func (e *Effect) key() string { return "effect:" + e.Establish }

// end returns the end of the relationship whose object ref is, and its record.
func (s *Spec) end(ref gcp.Ref) (Peer, *record) {
	for _, end := range []Peer{s.Self(), s.Target()} {
		if ref != "" && end.Ref() == ref {
			return end, end.record()
		}
	}
	return Peer{}, &record{}
}

// record returns what the peer's memo says of its object. A memo that cannot be
// read is the peer's own trouble, and here counts as empty.
func (p Peer) record() *record {
	rec, _ := fields.Convert[record](p.Memo[mainKey])
	return &rec
}

// Locate returns the ref of the object that an operation's inputs name. That is
// one of the two ends if it has the name, which spares guessing its project.
func (s *Spec) Locate(nameInput, collection string, parent func() gcp.Ref) gcp.Ref {
	name := s.Text(nameInput)
	for _, end := range []Peer{s.Self(), s.Target()} {
		if ref := end.Ref(); ref.Collection() == collection && (name == "" || name == ref.Name()) {
			return ref
		}
	}
	if !fields.Known(name) || name == "" && s.Node.Open {
		return fields.Unknown
	}
	s.Require(nameInput)
	return parent().Child(collection, name)
}

func (e *Effect) establish(ctx context.Context, r *Run) error {
	holder, entry := e.Bind(r.Spec)
	if err := r.Err(); err != nil || entry == nil {
		return err
	}
	rec := r.records[e.key()]
	fresh := rec == nil
	if fresh || rec.Ref != holder || !fields.Same(rec.Entry, entry) {
		rec = &record{key: e.key(), Ref: holder, Entry: entry}
	}
	if holder == "" {
		r.SetAttributes(e.Attributes(r.Self(), nil, entry))
		rec.Standing = established
		r.keep(rec)
		return nil
	}
	// On an object of ours, an entry that its own body does not ask for is the
	// relationship's, even if it came with the insert.
	end, held := r.end(holder)
	source := r.Self().record()
	ours := source.made() && !e.Holds(held.Applied.Body, entry)
	justMade := fresh && source.made() && r.Self().IsNew()
	var err error
	switch {
	case e.Members != nil:
		err = e.addMember(ctx, r, rec, justMade, ours)
	case justMade && end.Node == &r.Node && e.Holds(r.Node.Attributes, entry):
		rec.ID, rec.Added = held.ID, ours
		e.publish(r, rec, nil, entry)
	default:
		err = e.add(ctx, r, rec, ours)
	}
	if err == nil {
		rec.Standing = established
		r.keep(rec)
	}
	return err
}

func (e *Effect) add(ctx context.Context, r *Run, rec *record, ours bool) error {
	release, err := r.plugin.locks.hold(ctx, string(rec.Ref))
	if err != nil {
		return err
	}
	defer release()
	live, err := r.read(ctx, rec)
	if err != nil {
		return err
	}
	if live == nil {
		return fmt.Errorf("%s does not exist; run `provision install` to make it again", rec.Ref)
	}
	rec.ID, rec.Added = fields.String(live, "id"), rec.Added || ours
	live, err = r.edit(ctx, rec, live, func(live Object) ([]gcp.Request, intent) {
		if e.Holds(live, rec.Entry) {
			return nil, intent{}
		}
		if e.Displaces != nil && !rec.Added {
			rec.Displaced = e.Displaces(live)
		}
		rec.Added = true
		return e.Add(Binding{Ref: rec.Ref, Live: live, Entry: rec.Entry}), intent{}
	})
	if err == nil {
		e.publish(r, rec, live, rec.Entry)
	}
	return err
}

func (e *Effect) addMember(ctx context.Context, r *Run, rec *record, justMade, ours bool) error {
	rec.Added = rec.Added || ours
	if !justMade { // a new source is in nothing, and a list for each of many would be dear
		if present, err := e.isMember(ctx, r, rec); present || err != nil {
			return err
		}
	}
	rec.Added = true
	return e.sendMember(ctx, r, rec, e.Add, true)
}

func (e *Effect) isMember(ctx context.Context, r *Run, rec *record) (bool, error) {
	client, err := r.Client()
	if err != nil {
		return false, err
	}
	members, err := e.Members(ctx, client, rec.Ref)
	return e.Holds(members, rec.Entry), err
}

// sendMember adds or removes a member. A refusal is no error if the list is as wanted.
func (e *Effect) sendMember(ctx context.Context, r *Run, rec *record, requests func(Binding) []gcp.Request, wanted bool) error {
	for _, request := range requests(Binding{Ref: rec.Ref, Entry: rec.Entry}) {
		_, err := r.send(ctx, rec, intent{Request: request})
		if gcp.Answered(err) != nil {
			if present, listErr := e.isMember(ctx, r, rec); listErr == nil && present == wanted {
				continue
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *Effect) unlink(ctx context.Context, r *Run) error {
	going := r.Node.Action == plugin.ActionDelete || r.Node.Action == plugin.ActionReplace
	rec := r.records[e.key()]
	if rec == nil && !going {
		rec = e.cameWithInsert(r)
	}
	if rec == nil {
		return nil
	}
	var err error
	switch {
	case !rec.Added, r.releasesBothEnds():
	case e.EndsWithSource && going && r.Self().record().made() && !r.Keeps():
	case e.Members != nil:
		err = e.sendMember(ctx, r, rec, e.Remove, false)
	default:
		err = e.remove(ctx, r, rec)
	}
	if err == nil {
		r.forget(rec)
	}
	return err
}

// cameWithInsert returns the record of an entry that the source's insert may
// have brought, in a run that ended before the relationship was established.
func (e *Effect) cameWithInsert(r *Run) *record {
	source := r.Self().record()
	holder, entry := e.Bind(r.Spec)
	if r.Err() != nil || entry == nil || !source.made() || holder != source.Ref {
		return nil
	}
	return &record{key: e.key(), Ref: holder, ID: source.ID, Entry: entry, Added: true}
}

// releasesBothEnds reports whether a kept object is let go of together with the
// other end, which is kept too or was never ours. The two are left working.
func (s *Spec) releasesBothEnds() bool {
	released := func(end Peer) bool {
		return end.Action == plugin.ActionDelete && strings.EqualFold(end.Property("deletion_policy"), policyKeep)
	}
	notOurs := func(end Peer) bool { return end.Is("ExternalIP") || end.record().Standing == external }
	source, target := s.Self(), s.Target()
	return released(source) && (released(target) || notOurs(target)) || released(target) && notOurs(source) && source.Action == plugin.ActionDelete
}

func (e *Effect) remove(ctx context.Context, r *Run, rec *record) error {
	release, err := r.plugin.locks.hold(ctx, string(rec.Ref))
	if err != nil {
		return err
	}
	defer release()
	live, err := r.read(ctx, rec)
	if err != nil || !rec.is(live) {
		return err
	}
	_, held := r.end(rec.Ref)
	restore := rec.Displaced
	if held.made() && e.Displaces != nil {
		restore = e.Displaces(held.Applied.Body)
	}
	// An interrupted unlink may have taken the entry out and put nothing back.
	undo := func(live Object) ([]gcp.Request, intent) {
		unfinished := restore != nil && e.Displaces(live) == nil
		if !e.Holds(live, rec.Entry) && !unfinished || e.Holds(held.Applied.Body, rec.Entry) {
			return nil, intent{}
		}
		return e.Remove(Binding{Ref: rec.Ref, Live: live, Entry: rec.Entry, Restore: restore}), intent{}
	}
	live, err = r.edit(ctx, rec, live, undo)
	if errors.Is(err, gcp.ErrRejected) && restore != nil && e.Substitute != nil {
		restore = e.Substitute(restore)
		if live, err = r.read(ctx, rec); err != nil || !rec.is(live) {
			return err
		}
		live, err = r.edit(ctx, rec, live, undo)
	}
	if errors.Is(err, gcp.ErrNotFound) && rec.Intent == nil { // the holder went meanwhile
		return nil
	}
	if err == nil {
		e.publish(r, rec, live, nil)
	}
	return err
}

// publish refreshes the snapshot of the end that is the holder. live is nil if
// that snapshot is already fresh.
func (e *Effect) publish(r *Run, rec *record, live, entry Object) {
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
	if end.Node == &s.Node {
		return news(end.Node, wanted), nil
	}
	return nil, news(end.Node, wanted)
}
