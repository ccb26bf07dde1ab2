package lifecycle

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// Cloud reads other objects than the node's own. What it returns must not be changed.
type Cloud struct {
	// Get returns nil if there is no such object.
	Get  mutation.Getter
	List func(ctx context.Context, path string) ([]Object, error)
	// Lookup is Get for what GCP provides, such as a public image. It is read once for all nodes.
	Lookup mutation.Getter
}

// Lookups read other objects while requests are made up. If a read fails, the
// requests are not sent, and the run fails with its error.
type Lookups struct {
	// Read returns nil if there is no such object.
	Read func(gcp.Ref) Object
	// List returns nothing if the caller may not list the collection.
	List func(path string) []Object
	err  error
}

func (r *Run) lookups(ctx context.Context) *Lookups {
	cloud, err := r.Cloud()
	lookups := &Lookups{err: err}
	lookups.Read = func(ref gcp.Ref) (found Object) {
		if lookups.err == nil {
			found, lookups.err = cloud.Get(ctx, ref)
		}
		return found
	}
	lookups.List = func(path string) (found []Object) {
		if lookups.err == nil {
			if found, lookups.err = cloud.List(ctx, path); errors.Is(lookups.err, gcp.ErrForbidden) {
				lookups.err = nil
			}
		}
		return found
	}
	return lookups
}

// catalogue remembers the results of [Cloud.Lookup], but no failure.
type catalogue struct{ entries sync.Map }

type catalogueEntry struct {
	sync.Mutex
	object Object
	read   time.Time
}

const catalogueLifetime = 10 * time.Minute

func (p *Plugin) cloud(client *gcp.Client, get mutation.Getter) Cloud {
	return Cloud{Get: get, List: client.List, Lookup: func(ctx context.Context, ref gcp.Ref) (_ Object, err error) {
		stored, _ := p.provided.entries.LoadOrStore(cacheKey{client, string(ref)}, &catalogueEntry{})
		entry := stored.(*catalogueEntry)
		entry.Lock()
		defer entry.Unlock()
		if time.Since(entry.read) > catalogueLifetime {
			if entry.object, err = client.Get(ctx, ref); err == nil {
				entry.read = time.Now()
			}
		}
		return entry.object, err
	}}
}

// Cloud returns the run's way to read other objects.
func (r *Run) Cloud() (Cloud, error) {
	client, err := r.Client()
	if err != nil {
		return Cloud{}, err
	}
	return r.plugin.cloud(client, client.Get), nil
}

// resolve is [Kind.Resolve], for a kind that may have none.
func (s *Spec) resolve(ctx context.Context, cloud Cloud, want *resource) (Object, error) {
	if want.kind.Resolve == nil || want.body == nil {
		return nil, nil
	}
	return want.kind.Resolve(ctx, s, cloud, want.ref, want.kind.Rules.Merge(want.body, want.linked))
}

// adjust is the same for [Kind.Adjust].
func (s *Spec) adjust(ctx context.Context, cloud Cloud, want *resource, live Object) error {
	if want.kind.Adjust == nil {
		return nil
	}
	return want.kind.Adjust(ctx, s, cloud, want.body, live)
}
