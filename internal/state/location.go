package state

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// The files of a deployment have the same names on a disk and in a bucket.
const (
	deploymentsFolder = "deployments"
	snapshotFile      = "snapshot.jsonl"
	previousFile      = "previous.jsonl"
	format1File       = "snapshot.format1.jsonl"
	movedFile         = "moved"
	lockFile          = "lock"
	journalPrefix     = "journal-"
)

// Location is the place of one deployment's state.
type Location interface {
	fmt.Stringer
	// check refuses a location that must not be touched.
	check() error
	list(ctx context.Context) ([]string, error)
	// read fails with fs.ErrNotExist for an absent file.
	read(ctx context.Context, name string) ([]byte, error)
	// version changes whenever the snapshot is replaced or removed.
	version(ctx context.Context) (string, error)
	// lock calls lost if the lock is taken away before it is released.
	lock(ctx context.Context, as holder, lost func(error)) (writer, error)
	unlock(ctx context.Context) (holder string, err error)
}

// writer changes a location's files under its lock, for one goroutine.
type writer interface {
	// put replaces a file atomically and durably.
	put(ctx context.Context, name string, content func(io.Writer) error) error
	// append adds to a journal segment, which the first call creates.
	append(ctx context.Context, name string, data []byte) error
	// appendable reports whether a segment can be added to more than once.
	appendable() bool
	// leased reports whether the lock can pass on while its holder lives.
	leased() bool
	// sync makes all that was appended durable.
	sync() error
	// remove passes over absent files.
	remove(ctx context.Context, names ...string) error
	release(ctx context.Context) error
}

var deploymentName = lazy.Compile(`^[A-Za-z0-9]([A-Za-z0-9._-]{0,98}[A-Za-z0-9_-])?$`)

// CheckName refuses a deployment name that is not safe as the name of a folder.
func CheckName(deployment string) error {
	if !deploymentName.MatchString(deployment) {
		return fmt.Errorf("%q cannot name a deployment: use up to 100 letters, digits, '-', '_' and '.', "+
			"starting with a letter or digit and not ending with '.'", deployment)
	}
	return nil
}

func isStateFile(name string) bool {
	return name == snapshotFile || name == previousFile || strings.HasPrefix(name, journalPrefix)
}

// hasState reports whether a deployment's files are those of a state in use.
func hasState(names []string) bool {
	return slices.ContainsFunc(names, isStateFile) && !slices.Contains(names, movedFile)
}
