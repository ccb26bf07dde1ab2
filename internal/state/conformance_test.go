package state

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

var conformance = map[string]func(*testing.T, site){
	"records come back":           recordsComeBack,
	"writers share a store":       writersShareAStore,
	"reading during runs":         readingDuringRuns,
	"a second run is refused":     secondRunIsRefused,
	"a killed run is continued":   killedRunIsContinued,
	"damage is refused":           damageIsRefused,
	"the previous snapshot":       previousSnapshotIsKept,
	"nothing is left":             nothingIsLeft,
	"names cannot escape":         namesCannotEscape,
	"secrets are sealed":          secretsAreSealed,
	"a late secret is sealed":     lateSecretIsSealed,
	"a run without the key":       runWithoutTheKey,
	"moving there and back again": movingThereAndBack,
}

func TestConformance(t *testing.T) {
	suite := func(t *testing.T, newSite func(*testing.T) site) {
		for name, test := range conformance {
			t.Run(name, func(t *testing.T) { test(t, newSite(t)) })
		}
	}
	t.Run("local", func(t *testing.T) { suite(t, localSite) })
	t.Run("sandbox", func(t *testing.T) {
		suite(t, func(t *testing.T) site { return sandboxSite(t, sandbox.SmallPages) })
	})
	t.Run("fake-gcs-server", func(t *testing.T) {
		url := startFakeGCS(t)
		suite(t, func(t *testing.T) site { return bucketSite(t, url) })
	})
}

// sample uses every kind of record, value and change.
func sample() []Batch {
	vm := func(state string, attributes Values, memos map[string]Values) Batch {
		return Batch{Instances: map[string]*Instance{"vm_1": {
			Key: "vm_1", ID: "vm_1", Node: "vm", Type: "Instance", Slot: map[string]int{"vm": 1}, State: state, Generation: 2,
			DependsOn: []string{"net_1"}, Host: "vm_1", Claim: "instances/vm", Attributes: attributes,
			Progress: Progress{Revision: "r1", Done: []string{"create"}, Pending: "start", Memos: memos},
		}}}
	}
	memos := map[string]Values{"gcp": {"intent": Values{"request": "q-1"}}}
	return []Batch{
		{Deployment: &Deployment{Revision: "r0", BlueprintDir: "old"}},
		{Deployment: &Deployment{}},
		{
			Deployment: &Deployment{Revision: "r1", Scaled: map[string]Scaled{"vm": {Count: 0, Base: 3}}},
			Revisions: map[string]*Revision{"r1": {Model: Values{"nodes": []any{"vm"}}, Inputs: Values{
				"big": int64(1<<63 - 1), "zero": int64(0), "half": 0.5, "huge": 1e300, "no": false, "null": nil,
				"list": []any{}, "map": Values{}, "": "", "text": "é\n\x00\"<(sealed:>",
			}}},
			Links: map[string]*Link{"l": {Key: "l", Source: "vm_1", Target: "net_1", Type: "depends_on", Progress: Progress{Revision: "r1"}}},
		},
		put("gone", Values{"a": "b"}),
		vm("creating", Values{"a": "1", "b": "2"}, memos),
		vm("created", Values{"a": "1", "b": "3", "c": nil}, memos),
		vm("configured", Values{"a": "1", "c": nil}, nil),
		vm("starting", nil, memos),
		vm("starting", Values{"ip": "10.0.0.2"}, memos),
		vm("started", Values{"ip": "10.0.0.2"}, memos),
		drop("gone"),
	}
}

func recordsComeBack(t *testing.T, s site) {
	at, want := s.at("default"), New()
	equal(t, read(t, at, plain()), want)
	store := begin(t, at, plain())
	for _, batch := range sample() {
		check(t, store.Write(batch)(t.Context()))
		want.Apply(batch)
		equal(t, read(t, at, plain()), want)
	}
	equal(t, store.State(), New())
	store.Write(Batch{Revisions: map[string]*Revision{"unused": {Model: Values{"a": "b"}}}})
	check(t, store.Close())
	failsWith(t, store.Write(drop("vm_1"))(t.Context()), "closed")

	before := files(t, at)
	equal(t, slices.Sorted(maps.Keys(before)), []string{previousFile, snapshotFile})
	idle := begin(t, at, plain())
	equal(t, idle.State(), want)
	check(t, idle.Close())
	equal(t, files(t, at), before)
	equal(t, s.deployments(t), []string{"default"})
}

func writersShareAStore(t *testing.T, s site) {
	store := begin(t, s.at("default"), plain())
	var group errgroup.Group
	for i := range 100 {
		group.Go(func() error {
			store.Write(put(fmt.Sprint("vm", i), Values{"step": int64(1)}))
			return store.Write(put(fmt.Sprint("vm", i), Values{"step": int64(2)}))(t.Context())
		})
	}
	check(t, group.Wait())
	got := read(t, s.at("default"), plain())
	equal(t, len(got.Instances), 100)
	for _, instance := range got.Instances {
		equal(t, instance.Attributes["step"], int64(2))
	}
}

func readingDuringRuns(t *testing.T, s site) {
	at := s.at("default")
	var group errgroup.Group
	done := make(chan struct{})
	group.Go(func() error {
		for seen := 0; ; {
			got, err := Read(t.Context(), at, plain())
			if err != nil {
				return err
			} else if len(got.Instances) < seen {
				return fmt.Errorf("saw %d instances after %d", len(got.Instances), seen)
			}
			seen = len(got.Instances)
			select {
			case <-done:
				return nil
			default:
			}
		}
	})
	for i := range 12 {
		run(t, at, plain(), put(fmt.Sprint("a", i), nil), put(fmt.Sprint("b", i), nil))
	}
	close(done)
	check(t, group.Wait())
}

func secondRunIsRefused(t *testing.T, s site) {
	first := begin(t, s.at("default"), plain())
	_, err := Open(t.Context(), s.at("default"), plain())
	if _, ok := errors.AsType[*LockedError](err); !ok {
		t.Fatalf("got %v, want a LockedError", err)
	}
	failsWith(t, err, "install (", fmt.Sprint("pid ", os.Getpid()))
	run(t, s.at("default-2"), plain(), put("vm", nil))
	equal(t, s.deployments(t), []string{"default-2"})
	check(t, first.Close())
	equal(t, must(Unlock(t.Context(), s.at("default")))(t), "")
	run(t, s.at("default"), plain())
}

func killedRunIsContinued(t *testing.T, s site) {
	where := s.dir
	if where == "" {
		where = s.url + "#" + s.bucket
	}
	victim := exec.CommandContext(t.Context(), must(os.Executable())(t))
	victim.Env, victim.Stderr = append(os.Environ(), victimVariable+"="+where), os.Stderr
	output := must(victim.StdoutPipe())(t)
	check(t, victim.Start())
	var durable []string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if durable = append(durable, lines.Text()); len(durable) == 10 {
			_, err := Open(t.Context(), s.at("default"), plain())
			failsWith(t, err, "victim (", fmt.Sprint("pid ", victim.Process.Pid))
			check(t, victim.Process.Kill())
		}
	}
	if _ = victim.Wait(); len(durable) < 10 {
		t.Fatal("the victim ended by itself")
	}
	run(t, s.at("default"), plain(), put("later", nil))
	got := read(t, s.at("default"), plain())
	for _, key := range append(durable, "later") {
		if got.Instances[key] == nil {
			t.Errorf("%s was lost", key)
		}
	}
}

func damageIsRefused(t *testing.T, s site) {
	at := s.at("default")
	run(t, at, plain(), put("one", nil), put("two", nil))
	crash(t, at, plain(), put("three", nil), put("four", nil), put("five", nil))
	sound := files(t, at)
	snapshot, journal := sound[snapshotFile], slices.Sorted(maps.Keys(sound))[0]
	lines := strings.SplitAfter(snapshot, "\n")

	other := s.at("other") // has the same serial, but another lineage
	run(t, other, plain(), put("stranger", nil), put("two", nil))
	crash(t, other, plain(), put("three", nil))

	for _, test := range []struct{ file, content, want string }{
		{snapshotFile, strings.Replace(snapshot, "one", "eno", 1), "checksum is wrong. Restore"},
		{snapshotFile, strings.Join(slices.Delete(slices.Clone(lines), 2, 3), ""), "line 3"},
		{snapshotFile, strings.Join(lines[:3], ""), "cut short"},
		{snapshotFile, snapshot[:len(snapshot)-5], "copy previous.jsonl over snapshot.jsonl"},
		{snapshotFile, "{}", "damaged"},
		{snapshotFile, "", "it is missing"},
		{snapshotFile, files(t, other)[snapshotFile], "another state"},
		{snapshotFile, strings.Replace(snapshot, `"format":2`, `"format":3`, 1), "has format 3"},
		{journal, strings.Replace(sound[journal], "four", "fuor", 1), "delete the journal-* files"},
		{journal, "rubbish\n" + sound[journal], "line 1"},
	} {
		if test.content == "" {
			s.overwrite(t, test.file, nil)
		} else {
			s.overwrite(t, test.file, []byte(test.content))
		}
		before := files(t, at)
		_, err := Read(t.Context(), at, plain())
		failsWith(t, err, test.file[:7], test.want)
		_, err = Open(t.Context(), at, plain())
		failsWith(t, err, test.want)
		equal(t, files(t, at), before)
		s.overwrite(t, test.file, []byte(sound[test.file]))
	}
	equal(t, len(read(t, at, plain()).Instances), 5)
}

func previousSnapshotIsKept(t *testing.T, s site) {
	at := s.at("default")
	run(t, at, plain(), put("one", nil))
	want := read(t, at, plain())
	run(t, at, plain(), put("two", nil))
	s.overwrite(t, snapshotFile, []byte(files(t, at)[previousFile]))
	equal(t, read(t, at, plain()), want)
	run(t, at, plain(), put("three", nil))
	equal(t, len(read(t, at, plain()).Instances), 2)
}

func nothingIsLeft(t *testing.T, s site) {
	at, keys := s.at("default"), newKeys(t)
	run(t, at, with(keys, "hunter2"), put("vm", nil), Batch{
		Deployment: &Deployment{Revision: "r", Secrets: Values{"pw": "hunter2"}},
		Revisions:  map[string]*Revision{"r": {}},
	})
	run(t, at, with(keys), drop("vm"), Batch{Deployment: &Deployment{Secrets: Values{"pw": "hunter2"}}})
	equal(t, files(t, at), map[string]string{})
	equal(t, len(s.deployments(t)), 0)
	equal(t, read(t, at, with(keys)), New())
}

func namesCannotEscape(t *testing.T, s site) {
	for _, name := range []string{"", ".", "..", "../x", "a/b", `a\b`, "/abs", "a.", "-a", "a\n", strings.Repeat("a", 101)} {
		_, err := Open(t.Context(), s.at(name), plain())
		failsWith(t, err, "cannot name a deployment")
		_, err = Read(t.Context(), s.at(name), plain())
		failsWith(t, err, "cannot name a deployment")
		_, err = Unlock(t.Context(), s.at(name))
		failsWith(t, err, "cannot name a deployment")
	}
}

func movingThereAndBack(t *testing.T, s site) {
	origin, keys := localSite(t), newKeys(t)
	from, to := origin.at("default"), s.at("default")
	crash(t, from, with(keys, "hunter2"), put("one", Values{"pw": "hunter2"}), put("two", nil))
	want := read(t, from, with(keys))

	run(t, s.at("taken"), plain(), put("theirs", nil))
	failsWith(t, Move(t.Context(), from, s.at("taken"), plain()), "has a state already")
	failsWith(t, Move(t.Context(), from, from, plain()), "already")
	failsWith(t, Move(t.Context(), origin.at("none"), to, plain()), "no state")

	// The mover needs no key.
	before := files(t, from)
	check(t, Move(t.Context(), from, to, plain()))
	equal(t, read(t, to, with(keys)), want)
	equal(t, len(origin.deployments(t)), 0)
	_, err := Open(t.Context(), from, plain())
	failsWith(t, err, "was moved: use --state ", " -d default")
	_, err = Read(t.Context(), from, plain())
	failsWith(t, err, "was moved")

	// A move that was killed before it cleared the source.
	for name, content := range before {
		origin.overwrite(t, name, []byte(content))
	}
	check(t, Move(t.Context(), from, to, plain()))
	equal(t, slices.Collect(maps.Keys(files(t, from))), []string{movedFile})

	check(t, Move(t.Context(), to, from, with(keys)))
	equal(t, read(t, from, with(keys)), want)
	equal(t, s.deployments(t), []string{"taken"})
}
