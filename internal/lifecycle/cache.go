package lifecycle

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// getsBeforeList is how many objects of a collection a plan reads one by one.
// A list is cheaper beyond that, and may be far more costly in a large project before.
const getsBeforeList = 6

// cache reads for one plan. What it returns is shared, and must not be changed.
type cache struct {
	catalog mutation.Catalog
	mutex   sync.Mutex
	gets    map[cacheKey]int
	results map[cacheKey]func() (Object, error)
}

type cacheKey struct {
	client *gcp.Client
	path   string
}

func newCache(catalog mutation.Catalog) *cache {
	return &cache{catalog: catalog, gets: map[cacheKey]int{}, results: map[cacheKey]func() (Object, error){}}
}

// once fetches a thing for the first who asks, while the others wait.
func (c *cache) once(key cacheKey, fetch func() (Object, error)) (Object, error) {
	c.mutex.Lock()
	result := c.results[key]
	if result == nil {
		result = sync.OnceValues(fetch)
		c.results[key] = result
	}
	c.mutex.Unlock()
	return result()
}

func (c *cache) getter(client *gcp.Client) mutation.Getter {
	return func(ctx context.Context, ref gcp.Ref) (Object, error) {
		return c.once(cacheKey{client, string(ref)}, func() (Object, error) { return c.fetch(ctx, client, ref) })
	}
}

func (c *cache) fetch(ctx context.Context, client *gcp.Client, ref gcp.Ref) (Object, error) {
	collection := cacheKey{client, ref.Siblings()}
	c.mutex.Lock()
	c.gets[collection]++
	few := c.gets[collection] <= getsBeforeList
	c.mutex.Unlock()
	if few || ref.Host() != "" { // some of the other APIs list less than they get
		return client.Get(ctx, ref)
	}
	byName, err := c.once(collection, func() (Object, error) { return listByName(ctx, client, c.catalog("", ref).API, ref) })
	if errors.Is(err, gcp.ErrForbidden) { // a role may allow get and not list
		return client.Get(ctx, ref)
	}
	object, _ := byName[ref.Name()].(Object)
	return object, err
}

func listByName(ctx context.Context, client *gcp.Client, api mutation.API, sibling gcp.Ref) (Object, error) {
	objects, err := client.List(ctx, sibling.Siblings())
	if errors.Is(err, gcp.ErrNotFound) { // the parent is yet to be made
		return nil, nil
	}
	byName := make(Object, len(objects))
	for _, object := range objects {
		byName[api.Name(object)] = object
	}
	return byName, err
}

// absences remembers which objects with no room for a mark a plan has just seen to be absent. An
// insert of one must know that first, and this saves it a call.
type absences struct{ seen sync.Map }

const absenceLifetime = 2 * time.Minute

func (a *absences) note(ref gcp.Ref) { a.seen.Store(ref, time.Now()) }

func (a *absences) take(ref gcp.Ref) bool {
	when, found := a.seen.LoadAndDelete(ref)
	return found && time.Since(when.(time.Time)) < absenceLifetime
}
