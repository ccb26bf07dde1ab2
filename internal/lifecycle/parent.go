package lifecycle

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// An object with no id of its own is ours only inside the parent that we recorded.

// idFunc returns an object's id, or "" if there is no such object.
type idFunc func(context.Context, gcp.Ref) (string, error)

// lostParent reports whether the recorded parent is gone, or another has its name.
func (s *Spec) lostParent(ctx context.Context, idOf idFunc, rec *record) (bool, error) {
	parent, _, _ := rec.Ref.Split()
	recorded := rec.ParentID
	if recorded == "" && rec.ID == "" && (rec.made() || rec.inDoubt()) {
		recorded = s.relatedID(parent) // the first release recorded none
	}
	if recorded == "" {
		return false, nil
	}
	id, err := idOf(ctx, parent)
	return id == "" || !secret.Fits(recorded, id), err
}

// relatedID returns the id that a related node has for an object, or "".
func (s *Spec) relatedID(ref gcp.Ref) string {
	for _, peer := range s.Related(ref.Collection()) {
		project := cmp.Or(peer.Ref().Project(), peer.String("project"))
		if id := peer.String("id"); peer.String("name") == ref.Name() && project == ref.Project() && fields.Known(id) {
			return id
		}
	}
	return ""
}

// idLifetime is how long a parent's id is trusted, so that a thousand records
// do not each read their zone.
const idLifetime = 2 * time.Second

// idCache holds the ids that operations have just read.
type idCache struct{ byRef sync.Map }

type cachedID struct {
	sync.Mutex
	id   string
	read time.Time
}

func (c *idCache) drop(ref gcp.Ref) { c.byRef.Delete(ref) }

// parentID is the [idFunc] of an operation.
func (r *Run) parentID(ctx context.Context, ref gcp.Ref) (string, error) {
	stored, _ := r.plugin.ids.byRef.LoadOrStore(ref, &cachedID{})
	cached := stored.(*cachedID)
	cached.Lock()
	defer cached.Unlock()
	if time.Since(cached.read) > idLifetime {
		live, err := r.read(ctx, &record{Ref: ref})
		if err != nil {
			return "", err
		}
		cached.id, cached.read = fields.String(live, "id"), time.Now()
	}
	return cached.id, nil
}

// parentID is the [idFunc] of a plan.
func (d *draft) parentID(ctx context.Context, ref gcp.Ref) (string, error) {
	live, err := d.get(ctx, ref)
	return fields.String(live, "id"), err
}
