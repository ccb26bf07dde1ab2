package state

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func isUpload(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/upload/") }

func answer(status int) (*http.Response, error) {
	return &http.Response{StatusCode: status, Body: io.NopCloser(strings.NewReader("{}"))}, nil
}

func instanceKeys(t *testing.T, at Location) []string {
	return slices.Sorted(maps.Keys(read(t, at, plain()).Instances))
}

// overtake holds up the nth upload of a run, unlocks the state, and returns a
// function that lets the upload land and checks that the run learns of its loss.
func overtake(t *testing.T, s site, writes int, nth int64) (resume func()) {
	var uploads atomic.Int64
	stalled, resumed, outcome := make(chan struct{}), make(chan struct{}), make(chan error)
	slow := s
	slow.transport = func(r *http.Request) (*http.Response, error) {
		if isUpload(r) && uploads.Add(1)-1 == nth { // the lock is upload 0
			close(stalled)
			<-resumed
		}
		return http.DefaultTransport.RoundTrip(r)
	}
	stale := begin(t, slow.at("default"), plain())
	go func() {
		for range writes {
			_ = stale.Write(put("base", nil))(t.Context())
		}
		outcome <- stale.Close()
	}()
	<-stalled
	if holder := must(Unlock(t.Context(), s.at("default")))(t); !strings.HasPrefix(holder, "install (") {
		t.Errorf("Unlock named %q", holder)
	}
	return func() {
		close(resumed)
		failsWith(t, <-outcome, "lock was lost")
		<-stale.Broken()
	}
}

func TestAStaleWriterIsFencedOff(t *testing.T) {
	uploads := []string{"first previous", "first snapshot", "first segment", "second segment", "last previous", "last snapshot"}
	for i, upload := range uploads {
		start := func(t *testing.T) (Location, func()) {
			s := sandboxSite(t)
			run(t, s.at("default"), plain(), put("base", nil))
			return s.at("default"), overtake(t, s, 3, int64(i+1))
		}
		t.Run(upload+" lands before the next run writes", func(t *testing.T) {
			at, resume := start(t)
			fresh := begin(t, at, plain())
			resume()
			if err := fresh.Write(put("fresh", nil))(t.Context()); err != nil {
				// Refusing before anything is done loses nothing either.
				failsWith(t, fresh.Close(), "another writer", "repeat the command")
				run(t, at, plain(), put("fresh", nil))
			}
			equal(t, instanceKeys(t, at), []string{"base", "fresh"})
		})
		t.Run(upload+" lands during the next run", func(t *testing.T) {
			at, resume := start(t)
			fresh := begin(t, at, plain(), put("fresh", nil), put("fresher", nil))
			resume()
			check(t, fresh.Write(put("later", nil))(t.Context()))
			equal(t, instanceKeys(t, at), []string{"base", "fresh", "fresher", "later"})
			check(t, fresh.Close())
		})
		t.Run(upload+" lands after an uninstall", func(t *testing.T) {
			at, resume := start(t)
			run(t, at, plain(), drop("base"))
			resume()
			equal(t, files(t, at), map[string]string{})
		})
	}
}

func TestAStaleSnapshotCannotOrphanANewJournal(t *testing.T) {
	s := sandboxSite(t)
	resume := overtake(t, s, 1, 2) // the last snapshot of a run that left no journal
	fresh := begin(t, s.at("default"), plain(), put("fresh", nil))
	resume()
	check(t, fresh.Write(put("later", nil))(t.Context()))
	equal(t, instanceKeys(t, s.at("default")), []string{"base", "fresh", "later"})
}

func TestALeaseIsRenewedAndThenExpires(t *testing.T) {
	if os.Getenv("PROVISION_LONG") == "" {
		t.Skip("it waits for leases to run out; set PROVISION_LONG=1")
	}
	t.Setenv(leaseVariable, "1s")
	s := sandboxSite(t)
	renewals := make(chan struct{}, 100)
	var cutOff atomic.Bool
	flaky := s
	flaky.transport = func(r *http.Request) (*http.Response, error) {
		if cutOff.Load() {
			return nil, errors.New("no route")
		}
		if isUpload(r) {
			defer func() { renewals <- struct{}{} }()
		}
		return http.DefaultTransport.RoundTrip(r)
	}
	first := begin(t, flaky.at("default"), plain())
	for range 7 { // twice the lease
		select {
		case <-renewals:
		case <-first.Broken():
			t.Fatal(first.Err())
		}
	}
	_, err := Open(t.Context(), s.at("default"), plain())
	failsWith(t, err, "frees itself in", "provision unlock")

	cutOff.Store(true)
	<-first.Broken()
	failsWith(t, first.Err(), "could not be renewed")
	for {
		second, err := Open(t.Context(), s.at("default"), plain())
		if locked, ok := errors.AsType[*LockedError](err); ok {
			time.Sleep(locked.Remaining)
			continue
		}
		check(t, err)
		check(t, second.Close())
		return
	}
}

func TestFaultsAreRiddenOut(t *testing.T) {
	s := sandboxSite(t)
	var changes atomic.Int64
	faulty := s
	// Each change is applied with its reply lost, and then repeated.
	faulty.transport = func(r *http.Request) (*http.Response, error) {
		if r.Method == http.MethodGet {
			return http.DefaultTransport.RoundTrip(r)
		}
		count := changes.Add(1)
		if count == 1 {
			return answer(http.StatusServiceUnavailable)
		}
		reply, err := http.DefaultTransport.RoundTrip(r)
		if err == nil && reply.StatusCode < http.StatusBadRequest {
			return nil, errors.Join(io.ErrUnexpectedEOF, reply.Body.Close())
		}
		return reply, err
	}
	store := begin(t, faulty.at("default"), plain(), put("one", nil), put("two", nil))
	equal(t, len(files(t, s.at("default"))), 2)
	check(t, store.Close())
	equal(t, instanceKeys(t, s.at("default")), []string{"one", "two"})
	equal(t, must(Unlock(t.Context(), s.at("default")))(t), "")
}

func TestOneWriteASecondPerName(t *testing.T) {
	s := sandboxSite(t, sandbox.ObjectWriteLimit)
	s.transport = func(r *http.Request) (*http.Response, error) {
		reply, err := http.DefaultTransport.RoundTrip(r)
		if err == nil && reply.StatusCode == http.StatusTooManyRequests && isUpload(r) {
			t.Errorf("%s was throttled", r.URL)
		}
		return reply, err
	}
	run(t, Bucket(s.service(), s.bucket, "", "default"), plain(), put("one", nil), put("two", nil), put("three", nil))
}

func TestALongJournalIsFolded(t *testing.T) {
	at := sandboxSite(t).at("default")
	store := begin(t, at, plain())
	for i := range maxSegments + 10 {
		check(t, store.Write(put(fmt.Sprint("vm", i), nil))(t.Context()))
	}
	if count := len(files(t, at)); count > 20 {
		t.Errorf("there are %d files", count)
	}
	equal(t, len(instanceKeys(t, at)), maxSegments+10)
}

func TestAMissingSegmentIsDamage(t *testing.T) {
	s := sandboxSite(t)
	crash(t, s.at("default"), plain(), put("one", nil), put("two", nil), put("three", nil))
	s.overwrite(t, header{Serial: 1, Segment: 1}.segmentFile(), nil)
	_, err := Read(t.Context(), s.at("default"), plain())
	failsWith(t, err, "journal-000001-000001.jsonl: it is missing")
}

func TestBucketErrorsSayHowToMend(t *testing.T) {
	s := sandboxSite(t)
	s.bucket = "no-such-bucket"
	s.transport = func(*http.Request) (*http.Response, error) { return answer(http.StatusNotFound) }
	_, err := Read(t.Context(), s.at("default"), plain())
	failsWith(t, err, "the bucket no-such-bucket does not exist")
	_, err = Open(t.Context(), s.at("default"), plain())
	failsWith(t, err, "the bucket no-such-bucket does not exist")
	_, err = Unlock(t.Context(), s.at("default"))
	failsWith(t, err, "the bucket no-such-bucket does not exist")

	s.transport = func(*http.Request) (*http.Response, error) { return answer(http.StatusForbidden) }
	_, err = Open(t.Context(), s.at("default"), plain())
	failsWith(t, err, "roles/storage.objectUser")

	t.Setenv(leaseVariable, "soon")
	_, err = Open(t.Context(), s.at("default"), plain())
	failsWith(t, err, leaseVariable, "30s")
}
