package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

// The files in testdata/format1 must never change: they stand for users' states.
func TestFormat1StillOpens(t *testing.T) {
	s, want := localSite(t), New()
	check(t, os.CopyFS(s.dir, os.DirFS("testdata/format1")))
	for _, batch := range sample() {
		want.Apply(batch)
	}
	equal(t, read(t, s.at("default"), plain()), want)
	run(t, s.at("default"), plain(), put("new", nil))
	want.Apply(put("new", nil))
	equal(t, read(t, s.at("default"), plain()), want)
}

func TestEveryTornTailIsTolerated(t *testing.T) {
	s, keys := localSite(t), newKeys(t)
	at := s.at("default")
	crash(t, at, with(keys, "hunter2"), put("zero", nil), put("one", nil), put("two", Values{"pw": "hunter2"}))
	name := slices.Sorted(maps.Keys(files(t, at)))[0]
	journal := files(t, at)[name]
	for length := range len(journal) + 1 {
		whole := journal[:strings.LastIndex(journal[:length], "\n")+1]
		for _, rubbish := range []string{"", "\x00\x00\x00}\n\x00"} {
			s.overwrite(t, name, []byte(journal[:length]+rubbish))
			got := read(t, at, with(keys))
			equal(t, len(got.Instances), 1+strings.Count(whole, `"batch"`))
			if two := got.Instances["two"]; two != nil {
				equal(t, two.Attributes["pw"], "hunter2")
			}
		}
	}
	s.overwrite(t, name, []byte(journal[:len(journal)-9]))
	crash(t, at, with(keys), put("three", nil), put("four", nil))
	equal(t, slices.Sorted(maps.Keys(read(t, at, with(keys)).Instances)), []string{"four", "one", "three", "zero"})
}

// watchedWriter counts syncs, and may act as a disk that has filled up.
type watchedWriter struct {
	writer
	syncs    atomic.Int64
	full     atomic.Bool
	appended chan struct{}
}

func watch(store *Store) *watchedWriter {
	w := &watchedWriter{writer: store.log.files, appended: make(chan struct{}, 1000)}
	store.log.files = w
	return w
}

func (w *watchedWriter) append(ctx context.Context, name string, data []byte) error {
	if w.full.Load() {
		return errors.Join(w.writer.append(ctx, name, data[:len(data)/2]), syscall.ENOSPC)
	}
	defer func() { w.appended <- struct{}{} }()
	return w.writer.append(ctx, name, data)
}

func (w *watchedWriter) sync() error {
	w.syncs.Add(1)
	return w.writer.sync()
}

func TestOnlyWaitersCostASync(t *testing.T) {
	at := localSite(t).at("default")
	run(t, at, plain(), put("first", nil))
	store := begin(t, at, plain())
	disk := watch(store)
	waits := []func(context.Context) error{store.Write(put("unawaited", nil))}
	<-disk.appended
	equal(t, len(read(t, at, plain()).Instances), 2)
	equal(t, disk.syncs.Load(), int64(0))
	for i := range 200 {
		waits = append(waits, store.Write(put(fmt.Sprint("vm", i), nil)))
	}
	for _, wait := range waits {
		check(t, wait(t.Context()))
	}
	equal(t, disk.syncs.Load(), int64(1))
}

func TestAFullDiskBreaksTheStore(t *testing.T) {
	at := localSite(t).at("default")
	store := begin(t, at, plain())
	disk := watch(store)
	check(t, store.Write(put("safe", nil))(t.Context()))
	disk.full.Store(true)
	store.Write(put("lost", nil))
	<-store.Broken()
	disk.full.Store(false)
	failsWith(t, store.Write(put("refused", nil))(t.Context()), "free some space")
	failsWith(t, store.Err(), "free some space")
	failsWith(t, store.Close(), "free some space")
	run(t, at, plain(), put("later", nil))
	equal(t, slices.Sorted(maps.Keys(read(t, at, plain()).Instances)), []string{"later", "safe"})
}

func TestDeletingTheFolderBreaksTheStore(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let open files be deleted")
	}
	s := localSite(t)
	store := begin(t, s.at("default"), plain(), put("one", nil), put("two", nil))
	check(t, os.RemoveAll(s.dir))
	failsWith(t, store.Write(put("three", nil))(t.Context()), "deleted or replaced")
}

func TestTheStoreOutlivesItsContext(t *testing.T) {
	at := localSite(t).at("default")
	ctx, interrupt := context.WithCancel(t.Context())
	store := must(Open(ctx, at, plain()))(t)
	interrupt()
	store.Write(put("in flight", nil))
	check(t, store.Close())
	equal(t, len(read(t, at, plain()).Instances), 1)
}

func TestUnlockLeavesALiveHolderAlone(t *testing.T) {
	at := localSite(t).at("default")
	begin(t, at, plain())
	_, err := Unlock(t.Context(), at)
	failsWith(t, err, "stop it")
}

func TestReadingCreatesNothingAndFilesArePrivate(t *testing.T) {
	s, keys := localSite(t), newKeys(t)
	read(t, s.at("default"), with(keys))
	must(Unlock(t.Context(), s.at("default")))(t)
	if _, err := os.Stat(s.dir); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("the folder was made: %v", err)
	}
	if runtime.GOOS == "windows" {
		return
	}
	run(t, s.at("default"), with(keys, "hunter2"), put("one", Values{"pw": "hunter2"}))
	begin(t, s.at("default"), with(keys), put("two", nil))
	for _, root := range []string{s.dir, filepath.Dir(keys.path)} {
		check(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode() != fileMode && info.Mode() != fs.ModeDir|folderMode {
				t.Errorf("%s has mode %v", path, info.Mode())
			}
			return err
		}))
	}
}
