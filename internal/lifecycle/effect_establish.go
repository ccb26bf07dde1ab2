package lifecycle

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

func (e *Effect) establish(ctx context.Context, r *Run) error {
	holder, entry := e.Bind(r.Spec)
	if err := r.Err(); err != nil || entry == nil {
		return err
	}
	rec := r.memo.Get(e.key())
	fresh := rec == nil
	if fresh || rec.Ref != holder || !rec.Of.Rules.Same(rec.Entry, entry) {
		rec = r.entryRecord(e.key(), holder, entry)
	}
	if holder == "" {
		r.SetAttributes(e.Attributes(r.Self(), nil, entry))
		rec.State = mutation.Established
		r.memo.Keep(rec)
		return nil
	}
	if err := r.sender.FinishAdd(ctx, rec); err != nil {
		return err
	}
	// On an object of ours, an entry that its own body does not ask for is the
	// relationship's, even if it came with the insert.
	end, held := r.end(holder)
	source := r.recordOf(r.Self())
	ours := source.Made() && !e.Holds(held.Applied.Body, entry)
	justMade := fresh && source.Made() && r.Self().IsNew()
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
		rec.State = mutation.Established
		r.memo.Keep(rec)
	}
	return err
}

func (e *Effect) hold(ctx context.Context, r *Run, rec *mutation.Record) (release func(), err error) {
	if e.Shared {
		return func() {}, nil
	}
	return r.plugin.locks.hold(ctx, string(rec.Ref))
}

func (e *Effect) add(ctx context.Context, r *Run, rec *mutation.Record, ours bool) error {
	release, err := e.hold(ctx, r, rec)
	if err != nil {
		return err
	}
	defer release()
	live, err := r.sender.Read(ctx, rec)
	if err != nil {
		return err
	}
	if live == nil {
		return fmt.Errorf("%s does not exist; run `provision install` to recreate it", rec.Ref)
	}
	id := rec.Of.Ownership.ID(live)
	if _, held := r.end(rec.Ref); held.Made() && !held.Is(live) {
		return fmt.Errorf("%s is no longer the one that this deployment made; run `provision plan`", rec.Ref)
	}
	if rec.ID != "" && rec.ID != id { // what we added went with the former holder
		rec.Added, rec.Displaced = false, nil
	}
	rec.ID, rec.Added = id, rec.Added || ours
	lookups, again := r.lookups(ctx), rec.Added
	live, err = r.sender.Edit(ctx, rec, live, func(live Object) ([]gcp.Request, mutation.Intent) {
		holds := e.Holds(live, rec.Entry)
		if e.Shared {
			rec.Added = r.outlook.share(rec.Key, rec.Added || !holds)
		}
		if holds {
			return nil, mutation.Intent{}
		}
		requests := e.Add(Binding{Ref: rec.Ref, Live: live, Entry: rec.Entry, Target: r.Target(), Lookups: lookups, Again: again})
		if lookups.err != nil {
			return nil, mutation.Intent{}
		}
		if e.Displaces != nil && !rec.Added {
			rec.Displaced = e.Displaces(live)
		}
		rec.Added = true
		return requests, mutation.Intent{Purpose: r.purposeFor(rec, mutation.Adding)}
	})
	switch err = cmp.Or(err, lookups.err); {
	case err != nil:
	case e.Establish != "" || rec.Ref == r.Ref():
		e.publish(r, rec, live, rec.Entry)
	case !e.Holds(live, rec.Entry):
		return fmt.Errorf("GCP accepted the %s, but %s does not show it; run again", e.Field, rec.Ref)
	}
	return err
}

func (e *Effect) addMember(ctx context.Context, r *Run, rec *mutation.Record, justMade, ours bool) error {
	end, _ := r.end(rec.Ref)
	if id := idOf(end, rec); id != rec.ID {
		rec.ID, rec.Added = id, rec.Added && rec.ID == ""
	}
	rec.Added = rec.Added || ours
	if !justMade { // a new source is in nothing, and a list for each of many would be costly
		if present, err := e.isMember(ctx, r, rec); present || err != nil {
			return err
		}
	}
	rec.Added = true
	return e.sendMember(ctx, r, rec, e.Add, true)
}

func (e *Effect) isMember(ctx context.Context, r *Run, rec *mutation.Record) (bool, error) {
	client, err := r.Client()
	if err != nil {
		return false, err
	}
	members, err := e.Members(ctx, client, rec.Ref)
	return e.Holds(members, rec.Entry), err
}

// sendMember adds or removes a member. A refusal is no error if the list is as wanted.
func (e *Effect) sendMember(ctx context.Context, r *Run, rec *mutation.Record, requests func(Binding) []gcp.Request, wanted bool) error {
	purpose := mutation.Removing
	if wanted {
		purpose = mutation.Adding
	}
	for _, request := range requests(Binding{Ref: rec.Ref, Entry: rec.Entry}) {
		_, err := r.sender.Send(ctx, rec, mutation.Intent{Request: request, Purpose: r.purposeFor(rec, purpose)})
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
