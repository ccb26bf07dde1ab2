package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/pause"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const protected = "its deletion_policy is protect; set that to delete or keep, and install, before removing or replacing it"

// remove is every type's delete. It goes by the memo alone, since the blueprint
// may have changed or gone.
func remove(ctx context.Context, r *Run) error {
	main := r.records[mainKey]
	if main == nil && len(r.staleParts()) > 0 { // the first release recorded a virtual whole only at the end
		main = &record{key: mainKey, Standing: virtual}
	}
	if err := r.cleanUp(ctx); err != nil || main == nil {
		return err
	}
	switch {
	case main.Standing == external:
		if err := r.checkExternal(ctx, main); err != nil {
			return err
		}
		if err := r.convergeEntries(ctx, main); err != nil {
			return err
		}
	case main.inDoubt(): // it holds nothing to keep or protect
		if err := r.delete(ctx, main, &r.nodeType.Kind); err != nil {
			return err
		}
		if err := r.cleanUp(ctx); err != nil {
			return err
		}
	case r.Keeps():
		r.Host.Log(plugin.LevelInfo, fmt.Sprintf("%s stays, as deletion_policy is keep", main.Ref))
	case r.Planned() == nil && r.deletionPolicy() == policyProtect: // a plan has had its say otherwise
		return errors.New(protected)
	default:
		if err := r.deleteParts(ctx, r.staleParts()); err != nil {
			return err
		}
		if err := r.delete(ctx, main, &r.nodeType.Kind); err != nil {
			return err
		}
	}
	for _, rec := range append(r.staleParts(), main) {
		r.forget(rec)
	}
	r.ClearAttributes()
	return nil
}

// ClearAttributes removes all of the node's runtime properties.
func (r *Run) ClearAttributes() {
	r.changes.Attributes = plugin.Values{}
	for name := range r.Node.Attributes {
		r.changes.Attributes[name] = nil
	}
}

// delete removes an object if it is still the one that we made.
func (r *Run) delete(ctx context.Context, rec *record, kind *Kind) error {
	release, err := r.plugin.locks.hold(ctx, rec.Locks...)
	if err != nil {
		return err
	}
	defer release()
	if err := r.finishInsert(ctx, rec); err != nil {
		return err
	}
	for pauses := new(pause.Backoff); rec.Standing == owned; {
		live, err := r.read(ctx, rec)
		if err != nil {
			return err
		}
		if !rec.is(live) {
			break
		}
		r.Host.Progress("deleting " + rec.Ref.Name())
		if err = r.sendDelete(ctx, rec, kind, live); err != nil && (!worthRereading(err) || !pauses.Pause(ctx, stalePatience)) {
			return err
		}
	}
	r.forget(rec)
	return nil
}

func (r *Run) sendDelete(ctx context.Context, rec *record, kind *Kind, live Object) error {
	if kind.Spare != nil {
		for _, request := range kind.Spare(r.Spec, rec.Ref, rec.Applied.Body, live) {
			if _, err := r.send(ctx, rec, intent{Request: request}); err != nil {
				return err
			}
		}
	}
	request := gcp.Request{Method: http.MethodDelete, Path: string(rec.Ref)}
	if rec.Displaced != nil {
		request = kind.Swap(rec.Ref, live, rec.Displaced)
	} else if kind.Delete != nil {
		request = kind.Delete(rec.Ref, live)
	}
	if rec.ID == "" {
		rec.BeforeDelete = fields.Pick(live, fields.Keys(rec.Applied.Body)...)
	}
	_, err := r.send(ctx, rec, intent{Purpose: deleting, Request: request})
	return err
}

// The deletion policies.
const (
	policyDelete  = "delete"
	policyKeep    = "keep"
	policyProtect = "protect"
)

func (s *Spec) deletionPolicy() string {
	return s.Choice("deletion_policy", policyDelete, policyKeep, policyProtect)
}

// Keeps reports whether the node's object is to outlast the node.
func (s *Spec) Keeps() bool {
	return strings.EqualFold(s.Self().Property("deletion_policy"), policyKeep)
}
