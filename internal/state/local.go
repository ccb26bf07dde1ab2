package state

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"
)

// Windows lets nobody read a locked file, so the holder is named in another.
const holderFile = "holder"

// Local returns the place of a deployment's state in a state directory.
func Local(dir, deployment string) Location {
	return local{filepath.Join(dir, deploymentsFolder, deployment), deployment}
}

// ListLocal returns the sorted names of the deployments that have state in dir.
func ListLocal(dir string) ([]string, error) {
	folders, err := listFolder(filepath.Join(dir, deploymentsFolder))
	if err != nil {
		return nil, err
	}
	var deployments []string
	for _, name := range folders {
		path := filepath.Join(dir, deploymentsFolder, name)
		if info, err := os.Stat(path); err != nil || !info.IsDir() || CheckName(name) != nil {
			continue
		}
		files, err := listFolder(path)
		if err != nil {
			return nil, err
		}
		if hasState(files) {
			deployments = append(deployments, name)
		}
	}
	return deployments, nil
}

func listFolder(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, nil
}

type local struct{ dir, deployment string }

func (l local) String() string          { return l.dir }
func (l local) check() error            { return CheckName(l.deployment) }
func (l local) path(name string) string { return filepath.Join(l.dir, name) }

func (l local) list(context.Context) ([]string, error) { return listFolder(l.dir) }

func (l local) read(_ context.Context, name string) ([]byte, error) {
	return os.ReadFile(l.path(name))
}

// version is the snapshot's header, which holds its lineage and serial.
func (l local) version(context.Context) (string, error) {
	file, err := os.Open(l.path(snapshotFile))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	line, err := bufio.NewReader(file).ReadString('\n')
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return line, err
}

// acquire takes the operating system's lock, which ends with the process.
func (l local) acquire() (*flock.Flock, error) {
	lock := flock.New(l.path(lockFile), flock.SetPermissions(fileMode))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the state in %s: %w", l, err)
	} else if !locked {
		return nil, &LockedError{Location: l.String(), Holder: l.holder().String()}
	}
	return lock, nil
}

func (l local) holder() (h holder) {
	// The name is a courtesy: the lock holds even if it cannot be read.
	if data, err := os.ReadFile(l.path(holderFile)); err == nil {
		_ = json.Unmarshal(data, &h)
	}
	return h
}

func (l local) lock(ctx context.Context, as holder, _ func(error)) (writer, error) {
	if err := makeFolder(l.dir); err != nil {
		return nil, fmt.Errorf("make the state's folder: %w", err)
	}
	lock, err := l.acquire()
	if err != nil {
		return nil, err
	}
	w := &localWriter{local: l, held: lock}
	if err := w.moveIn(as); err != nil {
		return nil, errors.Join(fmt.Errorf("lock the state in %s: %w", l, err), w.release(ctx))
	}
	return w, nil
}

// unlock cannot break the lock of a live process, and a dead one holds none.
func (l local) unlock(context.Context) (string, error) {
	if _, err := os.Stat(l.path(lockFile)); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	lock, err := l.acquire()
	if err != nil {
		return "", err
	}
	name := ""
	if last := l.holder(); last.PID != 0 {
		name = last.String()
	}
	return name, errors.Join(removeFile(l.path(holderFile)), lock.Unlock())
}

type localWriter struct {
	local
	held    *flock.Flock
	journal *os.File
	// listed says that the journal's entry in the folder is durable.
	listed bool
}

// moveIn names the new holder and clears away what a killed one left half written.
func (w *localWriter) moveIn(as holder) error {
	names, err := listFolder(w.dir)
	for _, name := range names {
		if strings.HasPrefix(name, tempPrefix) {
			err = errors.Join(err, removeFile(w.path(name)))
		}
	}
	if err != nil {
		return err
	}
	data, err := json.Marshal(as)
	if err != nil {
		return err
	}
	return os.WriteFile(w.path(holderFile), data, fileMode)
}

// stillThere notices an open file that was deleted, which would go on
// accepting writes, or go on locking nobody out.
func stillThere(path string, open interface{ Stat() (fs.FileInfo, error) }) error {
	ours, err := open.Stat()
	if err != nil {
		return err
	}
	if theirs, err := os.Stat(path); err != nil || !os.SameFile(ours, theirs) {
		return fmt.Errorf("%s was deleted or replaced during the run", path)
	}
	return nil
}

func (w *localWriter) put(_ context.Context, name string, content func(io.Writer) error) error {
	if err := stillThere(w.path(lockFile), w.held); err != nil {
		return err
	}
	return writeFile(w.path(name), content, replaceFile)
}

func (w *localWriter) appendable() bool { return true }
func (w *localWriter) leased() bool     { return false }

func (w *localWriter) append(_ context.Context, name string, data []byte) (err error) {
	if w.journal == nil {
		w.listed = false
		if w.journal, err = os.OpenFile(w.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode); err != nil {
			return err
		}
	}
	_, err = w.journal.Write(data)
	return err
}

func (w *localWriter) sync() error {
	if w.journal == nil {
		return nil
	}
	if err := w.journal.Sync(); err != nil {
		return err
	}
	if !w.listed {
		if err := syncFolder(w.dir); err != nil {
			return err
		}
		w.listed = true
	}
	if err := stillThere(w.journal.Name(), w.journal); err != nil {
		return err
	}
	return stillThere(w.path(lockFile), w.held)
}

func (w *localWriter) closeJournal() error {
	if w.journal == nil {
		return nil
	}
	defer func() { w.journal = nil }()
	return w.journal.Close()
}

func (w *localWriter) remove(_ context.Context, names ...string) error {
	if len(names) == 0 {
		return nil
	}
	err := w.closeJournal()
	for _, name := range names {
		err = errors.Join(err, removeFile(w.path(name)))
	}
	return errors.Join(err, syncFolder(w.dir))
}

// release leaves the lock file: removing it would let two runs lock two files.
func (w *localWriter) release(context.Context) error {
	err := w.closeJournal()
	if stillThere(w.path(lockFile), w.held) == nil {
		err = errors.Join(err, removeFile(w.path(holderFile)))
	}
	return errors.Join(err, w.held.Unlock())
}
