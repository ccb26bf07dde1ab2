package gcp_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/sandboxtest"
)

const (
	crowd    = 200
	disks    = "projects/demo-project/zones/us-central1-a/disks"
	dnsZones = "projects/demo-project/managedZones"
)

// bulk is a client with a sandbox of its own.
type bulk struct {
	*gcp.Client
	t     *testing.T
	cloud *sandbox.Server
}

func newBulk(t *testing.T, options sandbox.Options) bulk {
	t.Helper()
	cloud := sandboxtest.Start(t, options)
	client, err := gcp.NewClient(t.Context(), gcp.Access{Rehearsal: true, SandboxURL: cloud.URL()})
	if err != nil {
		t.Fatal(err)
	}
	return bulk{client, t, cloud}
}

func (b bulk) inject(spec string) *sandbox.Injection {
	b.t.Helper()
	fault, err := sandbox.ParseFault(spec)
	if err != nil {
		b.t.Fatal(err)
	}
	injection, err := b.cloud.Inject(fault)
	if err != nil {
		b.t.Fatal(err)
	}
	return injection
}

// calls counts the requests so far whose methods end in a suffix.
func (b bulk) calls(suffix string) (count int) {
	for _, request := range b.cloud.Requests() {
		if strings.HasSuffix(request.Call, suffix) {
			count++
		}
	}
	return count
}

func together(count int, do func(n int)) {
	var all sync.WaitGroup
	for n := range count {
		all.Go(func() { do(n) })
	}
	all.Wait()
}

func disk(n int) gcp.Ref { return gcp.Ref(fmt.Sprint(disks, "/disk-", n)) }

func (b bulk) post(path string, body map[string]any) error {
	return b.Do(b.t.Context(), gcp.Request{Method: http.MethodPost, Path: path, Body: body})
}

func (b bulk) insertDisks(count int) []error {
	failures := make([]error, count)
	together(count, func(n int) { failures[n] = b.post(disks, map[string]any{"name": disk(n).Name(), "sizeGb": "10"}) })
	return failures
}

// onLists has a function serve the lists of disks, operations and record sets.
func onLists(serve func(w http.ResponseWriter, r *http.Request, next http.Handler)) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if last := path.Base(r.URL.Path); r.Method == http.MethodGet && (last == "disks" || last == "operations" || last == "rrsets") {
				serve(w, r, next)
			} else {
				next.ServeHTTP(w, r)
			}
		})
	}
}

var shortPages = onLists(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
	query := r.URL.Query()
	query.Set("maxResults", "40")
	r.URL.RawQuery = query.Encode()
	next.ServeHTTP(w, r)
})

func TestManyChangesEachGetTheirOwnOutcome(t *testing.T) {
	t.Parallel()
	listing := func(page string) func(http.Handler) http.Handler {
		return onLists(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { fmt.Fprint(w, page) })
	}
	for name, c := range map[string]struct {
		fault  string
		wrap   func(http.Handler) http.Handler
		listed bool
	}{
		"plain":           {listed: true},
		"in pages":        {wrap: shortPages, listed: true},
		"through faults":  {fault: "flaky,p=0.5,n=4,call=list$", listed: true},
		"listing denied":  {fault: "permission,call=list$"},
		"lists lack all":  {wrap: listing(`{}`)},
		"lists lag":       {wrap: listing(`{"items": [{"name": "disk-150", "status": "CREATING"}]}`)},
		"lists are wrong": {wrap: listing(`<html>`)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBulk(t, sandbox.Options{Latency: time.Second, Wrap: c.wrap})
			if c.fault != "" {
				b.inject(c.fault)
			}
			b.inject("quota,skip=100,n=5")
			failures, failed := b.insertDisks(crowd), 0
			together(crowd, func(n int) {
				live, err := b.Get(t.Context(), disk(n))
				if made := failures[n] == nil; err != nil || made != (live != nil) || made && (live["name"] != disk(n).Name() || live["status"] != "READY") {
					t.Errorf("%s ended with %v, and reads as %v, %v", disk(n), failures[n], live, err)
				}
			})
			for _, err := range failures {
				if failure := gcp.Answered(err); failure != nil && failure.Code == "QUOTA_EXCEEDED" && failure.Started {
					failed++
				} else if err != nil {
					t.Error(err)
				}
			}
			if failed != 5 {
				t.Errorf("%d operations failed, want 5", failed)
			}
			if single := b.calls(".wait") + b.calls(".get"); c.listed && single > crowd {
				t.Errorf("%d changes took %d waits and gets", crowd, single)
			}
			if lists := b.calls(".list"); name == "listing denied" && (lists == 0 || lists > 5) {
				t.Errorf("%d lists were sent, want a first try of each collection", lists)
			}
		})
	}
}

func TestFewChangesNeedNoList(t *testing.T) {
	t.Parallel()
	const few = 16
	b := newBulk(t, sandbox.Options{Latency: 300 * time.Millisecond})
	failures := b.insertDisks(few)
	together(few, func(n int) {
		if live, err := b.Get(t.Context(), disk(n)); live == nil || failures[n] != nil {
			t.Errorf("%s: %v, %v", disk(n), failures[n], err)
		}
	})
	if waits, lists := b.calls(".wait"), b.calls(".list"); waits != few || lists != 0 {
		t.Errorf("got %d waits and %d lists", waits, lists)
	}
}

func TestAReadNeverSharesAListThatIsOlderThanItself(t *testing.T) {
	t.Parallel()
	b := newBulk(t, sandbox.Options{})
	if err := errors.Join(b.insertDisks(1)...); err != nil {
		t.Fatal(err)
	}
	held := b.inject("hold-after,n=1,call=disks.list")
	var readers sync.WaitGroup
	early, cancel := context.WithCancel(t.Context())
	readers.Go(func() { together(crowd, func(int) { _, _ = b.Get(early, disk(0)) }) })
	if _, err := held.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	cancel() // those who gave up must neither wait for the list nor end it
	readers.Wait()
	if err := b.post(string(disk(0))+"/resize", map[string]any{"sizeGb": "20"}); err != nil {
		t.Fatal(err)
	}
	together(crowd, func(n int) {
		if n == 0 {
			held.Release()
		}
		live, err := b.Get(t.Context(), disk(0))
		if err != nil || live["sizeGb"] != "20" {
			t.Errorf("got size %v, %v", live["sizeGb"], err)
			return
		}
		live["sizeGb"] = "changed by one reader, for itself alone"
	})
}

func TestManyRecordSetsShareAListOfBoundedLength(t *testing.T) {
	t.Parallel()
	b := newBulk(t, sandbox.Options{Wrap: shortPages})
	const size = 1000
	name := func(n int) string { return fmt.Sprintf("r%04d.example.com.", n) }
	var sets []any
	for n := range size {
		sets = append(sets, map[string]any{"name": name(n), "type": "A", "ttl": n + 1, "rrdatas": []any{"192.0.2.1"}})
	}
	if err := errors.Join(
		b.post(dnsZones, map[string]any{"name": "z", "dnsName": "example.com.", "description": "z"}),
		b.post(dnsZones+"/z/changes", map[string]any{"additions": sets}),
	); err != nil {
		t.Fatal(err)
	}
	read := func(n int) {
		live, err := b.Get(t.Context(), gcp.Ref(dnsZones+"/z/rrsets/"+name(n)+"/A"))
		if err != nil || n < size && live["ttl"] != float64(n+1) || n >= size && live != nil {
			t.Errorf("%s reads as %v, %v", name(n), live, err)
		}
	}
	together(size+5, read)
	if gets := b.calls("resourceRecordSets.get"); gets < 5 || gets > size/2 {
		t.Errorf("got %d gets, want the absent ones and few others", gets)
	}
	before := b.calls(".list")
	together(4, func(n int) { read(size - 1 - n) })
	if pages := b.calls(".list") - before; pages > 5 {
		t.Errorf("four reads took %d pages", pages)
	}
}
