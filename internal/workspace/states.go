package workspace

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/state"
)

// Summary describes a stored deployment.
type Summary struct {
	Name               string
	Rehearsal          bool
	Instances, Started int
	BlueprintDir       string
	// Err is why its state could not be read.
	Err error
}

// Names returns the names of the stored deployments.
func (w *Workspace) Names(ctx context.Context) ([]string, error) {
	backend, err := w.backend(ctx, w.config.State)
	if err != nil {
		return nil, err
	}
	return backend.deployments(ctx)
}

// LocalNames returns the real or the rehearsed deployments in the state folder,
// for a hint. There are none if the state is in a bucket, or cannot be read.
func (w *Workspace) LocalNames(rehearsal bool) []string {
	if inBucket(w.config.State) {
		return nil
	}
	names, _ := state.ListLocal(w.localDir(rehearsal))
	return names
}

// List describes the stored deployments. A folder's rehearsals follow its real ones.
func (w *Workspace) List(ctx context.Context) ([]Summary, error) {
	backend, err := w.backend(ctx, w.config.State)
	if err != nil {
		return nil, err
	}
	list, err := w.summarise(ctx, backend, w.rehearsal())
	if err != nil || inBucket(w.config.State) || w.rehearsal() {
		return list, err
	}
	rehearsed, err := w.summarise(ctx, Backend{dir: w.localDir(true)}, true)
	return append(list, rehearsed...), err
}

func (w *Workspace) summarise(ctx context.Context, backend Backend, rehearsal bool) ([]Summary, error) {
	names, err := backend.deployments(ctx)
	list := make([]Summary, len(names))
	for i, name := range names {
		recorded, err := state.Read(ctx, backend.location(name), w.stateOptions())
		if list[i] = (Summary{Name: name, Rehearsal: rehearsal, Err: err}); err != nil {
			continue
		}
		list[i].Instances, list[i].BlueprintDir = len(recorded.Instances), recorded.Deployment.BlueprintDir
		for _, record := range recorded.Instances {
			if record.State == "started" {
				list[i].Started++
			}
		}
	}
	return list, err
}

// Unlock frees a deployment's lock in a bucket, and returns who held it, if anyone.
func (w *Workspace) Unlock(ctx context.Context, name string) (holder string, err error) {
	location, err := w.location(ctx, name)
	if err != nil {
		return "", err
	}
	return state.Unlock(ctx, location)
}

// MoveState moves a deployment's state to another folder or bucket, after those of its components.
func (w *Workspace) MoveState(ctx context.Context, name, destination string) error {
	from, err := w.location(ctx, name)
	if err != nil {
		return err
	}
	to, err := w.backend(ctx, destination)
	if err != nil {
		return err
	}
	// If it cannot be read, the move says why, or finishes one that had got past the components.
	if recorded, err := state.Read(ctx, from, w.stateOptions()); err == nil {
		for _, record := range recorded.Instances {
			if child, owned := strings.CutPrefix(record.Claim, claimOn("")); owned {
				if err := w.MoveState(ctx, child, destination); err != nil && !errors.Is(err, state.ErrNoState) {
					return fmt.Errorf("component %q: %w", child, err)
				}
			}
		}
	}
	return state.Move(ctx, from, to.location(name), w.stateOptions())
}

// KeySource says where the key that seals secrets is read from.
func (w *Workspace) KeySource() string { return w.keys.Source() }

func (w *Workspace) location(ctx context.Context, name string) (state.Location, error) {
	if err := state.CheckName(name); err != nil {
		return nil, err
	}
	backend, err := w.backend(ctx, w.config.State)
	return backend.location(name), err
}

func (w *Workspace) stateOptions() state.Options {
	return state.Options{Keys: w.keys, Secrets: w.config.Hidden, Command: w.config.LockLabel}
}
