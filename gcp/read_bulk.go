package gcp

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// getsBeforeBulk is how many reads of a collection go by themselves, after a quiet time.
	getsBeforeBulk = 16
	quietTime      = 3 * time.Second

	computeLinger = 30 * time.Millisecond
	// namesPerFilter keeps a URL under 8 KB.
	namesPerFilter = 100

	// Record sets cannot be listed by their names, so their list is dearer, and
	// ends once it has passed so many for each that is wanted.
	recordLinger     = 100 * time.Millisecond
	recordsPerWanted = 50
	recordsPerPage   = 1000
)

// bulkReads joins the reads of one collection, while there are many.
type bulkReads struct {
	gatherer

	counting sync.Mutex
	recent   int
	last     time.Time
}

// many counts a read, and reports whether it is one of many.
func (b *bulkReads) many() bool {
	b.counting.Lock()
	defer b.counting.Unlock()
	if time.Since(b.last) > quietTime {
		b.recent = 0
	}
	b.recent, b.last = b.recent+1, time.Now()
	return b.recent > getsBeforeBulk
}

// getInBulk returns nil unless a list has shown the object. A list may lag, so only
// a get can say that something is absent, or that it has yet to settle.
func (c *Client) getInBulk(ctx context.Context, ref Ref) object {
	collections, linger, list := &c.compute.reads, computeLinger, c.listNamed
	switch {
	case ref.Host() == "" && ref.isDNS() && ref.Collection() == "rrsets":
		collections, linger, list = &c.dns.reads, recordLinger, c.listRecords
	case !isPlainComputeRef(ref):
		return nil
	}
	collection := ref.Siblings()
	reads := collections.at(collection)
	if !reads.many() {
		return nil
	}
	found, _ := reads.ask(ctx, ref.Name(), linger, func(ctx context.Context, names map[string]int) (map[string]object, error) {
		return list(ctx, collection, names)
	})
	if status := textIn(found, "status"); strings.HasSuffix(status, "ING") && status != "RUNNING" { // as in STAGING
		return nil
	}
	return found
}

// isPlainComputeRef reports whether a ref is directly in a scope, with a name that a filter reads as itself.
func isPlainComputeRef(ref Ref) bool {
	scope, _, name := ref.Split()
	return ref.Host() == "" && string(scope) == scopePath(ref.Project(), ref.Zone(), ref.Region()) &&
		name != "" && strings.Trim(name, "-0123456789abcdefghijklmnopqrstuvwxyz") == ""
}

func (c *Client) listNamed(ctx context.Context, collection string, names map[string]int) (map[string]object, error) {
	var (
		lists errgroup.Group
		mutex sync.Mutex
		found = make(map[string]object, len(names))
	)
	for some := range slices.Chunk(slices.Sorted(maps.Keys(names)), namesPerFilter) {
		query := map[string]string{"filter": `name eq "(` + strings.Join(some, "|") + `)"`}
		lists.Go(func() error {
			return c.eachPage(ctx, collection, query, func(items []object) bool {
				mutex.Lock()
				defer mutex.Unlock()
				for _, item := range items {
					found[textIn(item, "name")] = item
				}
				return true
			})
		})
	}
	return found, lists.Wait()
}

func (c *Client) listRecords(ctx context.Context, collection string, names map[string]int) (map[string]object, error) {
	found, allowed := make(map[string]object, len(names)), recordsPerWanted*len(names)
	query := map[string]string{"maxResults": strconv.Itoa(min(allowed, recordsPerPage))}
	return found, c.eachPage(ctx, collection, query, func(items []object) bool {
		for _, item := range items {
			if name := textIn(item, "name") + "/" + textIn(item, "type"); names[name] > 0 {
				found[name] = item
			}
		}
		allowed -= len(items)
		return allowed > 0 && len(found) < len(names)
	})
}
