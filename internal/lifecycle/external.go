package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

func (r *Run) useExternal(ctx context.Context, main *resource) error {
	rec := main.record(main.ref, mutation.External)
	var live Object
	if r.nodeType.exists(main.ref) {
		client, err := r.Client()
		if err != nil {
			return err
		}
		if live, err = r.findOrMakeUp(ctx, r.nodeType, client.Get, rec); err != nil {
			return err
		}
		if live == nil {
			return errors.New(notThere(main.ref) + r.suggestStandIns())
		}
	}
	for _, key := range r.memo.Stored { // what was ours is released with the object
		if strings.HasPrefix(key, mutation.PartPrefix) {
			r.memo.Forget(r.memo.Get(key))
		}
	}
	r.memo.Claim("")
	err := r.keepWhole(ctx, rec, len(r.entries) > 0)
	if err == nil && len(r.entries)+len(r.staleEntries()) > 0 {
		if err = r.convergeEntries(ctx, rec); err == nil {
			live, err = r.sender.Read(ctx, rec)
		}
	}
	if err == nil {
		r.refresh(live)
	}
	return err
}

// exists reports whether a ref of the type names something in GCP.
func (t *Type) exists(ref gcp.Ref) bool { return ref != "" && !t.Virtual }

// findExternal reads the object at rec.Ref, and points rec at what it found.
// What an indirect ref once led to stays the answer, whatever has appeared since.
func (s *Spec) findExternal(ctx context.Context, t *Type, get mutation.Getter, rec *mutation.Record) (live Object, err error) {
	asked := rec.Ref
	if !t.Indirect {
		return t.Read(ctx, get, asked)
	}
	client, err := s.Config.client() // no list has such a ref, so the cache is of no use
	if known := s.memo.Main(); err == nil && known != nil && known.Wanted == asked {
		live, err = client.Get(ctx, known.Ref)
	}
	if live == nil && err == nil {
		live, err = client.Get(ctx, asked)
	}
	if found := t.API.Ref(live); found != "" && found != asked {
		rec.Ref, rec.Wanted = found, asked
	}
	return live, err
}

func notThere(ref gcp.Ref) string {
	return fmt.Sprintf("use_external_resource is true, but %s does not exist; check its name, project and location", ref)
}

// checkExternal fails if an external object has gone, unless the node is only
// moving on to another.
func (r *Run) checkExternal(ctx context.Context, rec *mutation.Record) error {
	if !r.nodeType.exists(rec.Ref) || r.Planned() != nil && r.Planned().Action == plugin.ActionReplace {
		return nil
	}
	live, err := r.sender.Read(ctx, rec)
	if err == nil && live == nil {
		return fmt.Errorf("the external resource %s no longer exists; run `provision forget %s`, or uninstall with --ignore-failure", rec.Ref, r.Node.Name)
	}
	return err
}

// lookForExisting makes the node external if its object was there before it.
func (s *Spec) lookForExisting(ctx context.Context, get mutation.Getter, main *resource) error {
	if s.External() || !fields.Known(string(main.ref)) {
		return nil
	}
	if rec := s.memo.Main(); rec != nil && rec.WantedRef() == main.ref && (rec.State != "" || rec.InDoubt()) {
		s.found = rec.State == mutation.External
	} else if live, err := main.kind.Read(ctx, get, main.ref); err == nil || main.kind.Hidden && errors.Is(err, gcp.ErrForbidden) {
		s.found = live != nil
	} else {
		return err
	}
	if s.found {
		main.body = nil
	}
	return nil
}
