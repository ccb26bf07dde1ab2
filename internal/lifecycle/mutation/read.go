package mutation

import (
	"context"
	"sync"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// Parents checks that an object with no id is still inside the parent that we recorded.
type Parents struct {
	Catalog Catalog
	// Related returns the id that a related node has for an object, or "". The first release recorded no other.
	Related func(gcp.Ref) string
}

// IDOf returns an object's id, or "" if there is no such object.
type IDOf func(context.Context, gcp.Ref) (string, error)

// Through returns the [IDOf] that reads with get.
func (p Parents) Through(get Getter) IDOf {
	return func(ctx context.Context, ref gcp.Ref) (string, error) {
		of := p.Catalog("", ref)
		live, err := of.Read(ctx, get, ref)
		return of.Ownership.ID(live), err
	}
}

// lost reports whether the recorded parent is gone, or another has its name.
func (p Parents) lost(ctx context.Context, idOf IDOf, rec *Record) (bool, error) {
	parent, _, _ := rec.Ref.Split()
	recorded := rec.ParentID
	if recorded == "" && !rec.Of.Ownership.Marks() && (rec.Made() || rec.InDoubt()) {
		recorded = p.Related(parent)
	}
	if recorded == "" {
		return false, nil
	}
	id, err := idOf(ctx, parent)
	return id == "" || !secret.Fits(recorded, id), err
}

// Read returns what is at a record's ref, or nil if that is inside another's parent.
func (p Parents) Read(ctx context.Context, get Getter, idOf IDOf, rec *Record) (Object, error) {
	if lost, err := p.lost(ctx, idOf, rec); lost || err != nil {
		return nil, err
	}
	return rec.Of.Read(ctx, get, rec.Ref)
}

// Read is [Parents.Read], from the API itself.
func (s *Sender) Read(ctx context.Context, rec *Record) (Object, error) {
	return s.Parents.Read(ctx, s.get, s.ID, rec)
}

func (s *Sender) get(ctx context.Context, ref gcp.Ref) (Object, error) {
	client, err := s.Connect()
	if err != nil {
		return nil, err
	}
	return client.Get(ctx, ref)
}

// idLifetime is how long a parent's id is trusted, so that a thousand records
// do not each read their zone.
const idLifetime = 2 * time.Second

// IDCache holds the ids that operations have just read.
type IDCache struct{ byRef sync.Map }

type cachedID struct {
	sync.Mutex
	id   string
	read time.Time
}

func (c *IDCache) drop(ref gcp.Ref) { c.byRef.Delete(ref) }

// ID is an [IDOf] whose answer may be a moment old.
func (s *Sender) ID(ctx context.Context, ref gcp.Ref) (string, error) {
	stored, _ := s.IDs.byRef.LoadOrStore(ref, &cachedID{})
	cached := stored.(*cachedID)
	cached.Lock()
	defer cached.Unlock()
	if time.Since(cached.read) > idLifetime {
		id, err := s.Parents.Through(s.get)(ctx, ref)
		if err != nil {
			return "", err
		}
		cached.id, cached.read = id, time.Now()
	}
	return cached.id, nil
}

// NoteParent records the parent of an object that has no id of its own.
func (s *Sender) NoteParent(ctx context.Context, rec *Record) (err error) {
	if parent, _, _ := rec.Ref.Split(); !rec.Of.Ownership.Marks() {
		rec.ParentID, err = s.ID(ctx, parent)
	}
	return err
}

// Missing is an error about an object that is gone. It wraps [gcp.ErrNotFound].
type Missing string

func (m Missing) Error() string { return string(m) }
func (Missing) Unwrap() error   { return gcp.ErrNotFound }
