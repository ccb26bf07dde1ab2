package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const protected = "its deletion_policy is protect; set that to delete or keep, and install, before removing or replacing it"

// remove is every type's delete. It goes by the memo alone, since the blueprint
// may have changed or gone.
func remove(ctx context.Context, r *Run) error {
	main := r.memo.Main()
	if main == nil && len(r.staleParts()) > 0 { // the first release recorded a virtual whole only at the end
		main = &mutation.Record{Key: mutation.MainKey, State: mutation.Virtual}
	}
	if err := r.cleanUp(ctx); err != nil || main == nil {
		return err
	}
	switch {
	case main.State == mutation.External:
		if err := r.checkExternal(ctx, main); err != nil {
			return err
		}
		if err := r.convergeEntries(ctx, main); err != nil {
			return err
		}
	case main.InDoubt(): // it holds nothing to keep or protect
		if err := r.delete(ctx, main, &r.nodeType.Kind); err != nil {
			return err
		}
		if err := r.cleanUp(ctx); err != nil {
			return err
		}
	case r.Keeps():
		r.Host.Log(plugin.LevelInfo, fmt.Sprintf("%s stays, as deletion_policy is keep", main.Ref))
	case r.Planned() == nil && r.deletionPolicy() == policyProtect: // a plan has checked this already
		return errors.New(protected)
	default:
		if needed, err := r.stillNeeded(ctx, main); needed || err != nil {
			return err
		}
		if err := r.takeOutEntries(ctx, r.entriesOutside(main)); err != nil {
			return err
		}
		if err := r.deleteParts(ctx, r.staleParts()); err != nil {
			return err
		}
		if err := r.deleteOrLeaveToParent(ctx, main); err != nil {
			return err
		}
	}
	for _, rec := range slices.Concat(r.staleParts(), r.staleEntries(), []*mutation.Record{main}) {
		r.memo.Forget(rec)
	}
	r.ClearAttributes()
	return nil
}

func (r *Run) deleteOrLeaveToParent(ctx context.Context, main *mutation.Record) error {
	kind, parent := &r.nodeType.Kind, parentOf(main.Ref)
	switch err := r.delete(ctx, main, kind); {
	case errors.Is(err, gcp.ErrRejected) && r.IsGoing(parent):
		r.Host.Log(plugin.LevelInfo, fmt.Sprintf("it goes with its parent, since it cannot be deleted alone: %v", err))
		return nil
	case err != nil && kind.Dormant != nil && kind.Dormant(err) != "":
		return fmt.Errorf("%w; %s", err, kind.Dormant(err))
	default:
		return err
	}
}

func parentOf(ref gcp.Ref) gcp.Ref {
	parent, _, _ := ref.Split()
	return parent
}

// IsGoing reports whether the run deletes an object, through a node that this one depends on.
func (s *Spec) IsGoing(ref gcp.Ref) bool {
	return s.Node.Action == plugin.ActionDelete && s.Doomed[string(ref)] != "" || slices.ContainsFunc(s.Links, func(link plugin.Link) bool {
		peer := Peer{&link.Peer}
		return peer.Action == plugin.ActionDelete && s.catalog("", ref).API.Ref(peer.Attributes) == ref && !peer.Enabled("use_external_resource") &&
			!strings.EqualFold(peer.Property("deletion_policy"), policyKeep)
	})
}

// IsDeletedNext is [Spec.IsGoing], and also holds for an object that is deleted to be replaced.
func (s *Spec) IsDeletedNext(ref gcp.Ref) bool { return s.Doomed[string(ref)] != "" || s.IsGoing(ref) }

// stillNeeded leaves a deletion to a later run, if the kind has a reason and the engine allows it.
func (r *Run) stillNeeded(ctx context.Context, rec *mutation.Record) (bool, error) {
	if r.nodeType.Needed == nil || r.Planned() == nil || !r.Planned().MayDefer {
		return false, nil
	}
	cloud, err := r.Cloud()
	if err != nil {
		return false, err
	}
	reason, err := r.nodeType.Needed(ctx, cloud, rec.Ref)
	if r.deferred = reason != "" && err == nil; r.deferred {
		r.Host.Log(plugin.LevelWarning, rec.Ref.Name()+" stays for now: "+reason)
	}
	return r.deferred, err
}

// ClearAttributes removes all of the node's runtime properties.
func (r *Run) ClearAttributes() {
	r.changes.Attributes = plugin.Values{}
	for name := range r.Node.Attributes {
		r.changes.Attributes[name] = nil
	}
}

// delete removes an object if it is still the one that we made. kind is nil for a
// part or a detached object, of which only the record is at hand.
func (r *Run) delete(ctx context.Context, rec *mutation.Record, kind *Kind) error {
	release, err := r.plugin.locks.hold(ctx, rec.Locks...)
	if err != nil {
		return err
	}
	defer release()
	plan := func(live Object) (requests []gcp.Request, err error) {
		switch {
		case kind == nil:
			return []gcp.Request{rec.Of.API.Delete(rec.Ref, live)}, nil
		case rec.Displaced != nil:
			return []gcp.Request{kind.Swap(rec.Ref, live, rec.Displaced)}, nil
		case kind.Spare != nil:
			requests, err = kind.Spare(ctx, r, rec, live)
		}
		return append(requests, kind.API.Delete(rec.Ref, live)), err
	}
	// An interrupted step of it may land in the midst of these, and have its repeat refused.
	interrupted := rec.Unanswered != nil
	if err = r.sender.Delete(ctx, rec, plan); interrupted && errors.Is(err, gcp.ErrRejected) {
		return r.sender.Delete(ctx, rec, plan)
	}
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
