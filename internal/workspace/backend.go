package workspace

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"google.golang.org/api/storage/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

// DefaultState is the state folder if none is chosen. It also holds the local
// files of a state in a bucket.
const DefaultState = ".provision"

const bucketScheme = "gs://"

func inBucket(where string) bool { return strings.HasPrefix(where, bucketScheme) }

// Backend is the folder or bucket that holds deployments' states. Rehearsals have
// their own, below it.
type Backend struct {
	// dir holds local state, and the files that stay on this machine even with a bucket.
	dir string
	// service is set if the state is in a bucket.
	service        *storage.Service
	bucket, prefix string
}

// LocalDir returns the folder on this machine that goes with a state location.
func LocalDir(where string, rehearsal bool) string {
	if inBucket(where) {
		where = DefaultState
	}
	if rehearsal {
		return filepath.Join(where, "sandbox")
	}
	return where
}

// localDir is [LocalDir] for the workspace's own state.
func (w *Workspace) localDir(rehearsal bool) string {
	if inBucket(w.config.State) {
		return filepath.Join(w.config.Home, LocalDir(w.config.State, rehearsal))
	}
	return LocalDir(w.config.State, rehearsal)
}

func (w *Workspace) backend(ctx context.Context, where string) (Backend, error) {
	b := Backend{dir: LocalDir(where, w.rehearsal())}
	address, isBucket := strings.CutPrefix(where, bucketScheme)
	if !isBucket {
		if where == "" || strings.Contains(where, "://") {
			return b, fmt.Errorf("--state takes a folder or gs://BUCKET/PREFIX, not %q", where)
		}
		return b, nil
	}
	if b.bucket, b.prefix, _ = strings.Cut(strings.Trim(address, "/"), "/"); b.bucket == "" {
		return b, fmt.Errorf("--state %s names no bucket; write gs://BUCKET/PREFIX", where)
	}
	var err error
	if w.rehearsal() {
		b.prefix = path.Join(b.prefix, "sandbox")
		b.service, err = w.rehearsalStorage(ctx, b.bucket)
	} else {
		// The client outlives an interrupt, to record what was in flight.
		b.service, err = realStorage(context.WithoutCancel(ctx), w.readOnly)
	}
	if err != nil {
		return b, fmt.Errorf("reach %s: %w", where, err)
	}
	return b, nil
}

// realStorage signs in with the environment's credentials, not a blueprint's.
func realStorage(ctx context.Context, readOnly bool) (*storage.Service, error) {
	client, err := gcp.NewClient(ctx, gcp.Access{ReadOnly: readOnly})
	if err != nil {
		return nil, err
	}
	return client.Storage(ctx)
}

func (b Backend) location(deployment string) state.Location {
	if b.service != nil {
		return state.Bucket(b.service, b.bucket, b.prefix, deployment)
	}
	return state.Local(b.dir, deployment)
}

func (b Backend) deployments(ctx context.Context) ([]string, error) {
	if b.service != nil {
		return state.ListBucket(ctx, b.service, b.bucket, b.prefix)
	}
	return state.ListLocal(b.dir)
}
