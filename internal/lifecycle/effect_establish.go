package lifecycle

import (
	"context"
	"fmt"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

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
	id := fields.String(live, "id")
	if _, held := r.end(rec.Ref); held.made() && !held.is(live) {
		return fmt.Errorf("%s is no longer the one that this deployment made; run `provision plan`", rec.Ref)
	}
	if rec.ID != "" && rec.ID != id { // what we added went with the former holder
		rec.Added, rec.Displaced = false, nil
	}
	rec.ID, rec.Added = id, rec.Added || ours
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
	end, _ := r.end(rec.Ref)
	if id := end.id(); id != rec.ID {
		rec.ID, rec.Added = id, rec.Added && rec.ID == ""
	}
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
