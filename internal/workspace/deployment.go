package workspace

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Mode is how much access to a deployment is needed.
type Mode int

const (
	// ModeOffline reads the state if it is local, and reaches no cloud.
	ModeOffline Mode = iota
	// ModeRead reads the state wherever it is.
	ModeRead
	// ModePlan also reads the cloud.
	ModePlan
	// ModeEditState locks the state, but reaches no cloud.
	ModeEditState
	// ModeApply locks the state, and changes the cloud.
	ModeApply
)

func (m Mode) locks() bool        { return m == ModeEditState || m == ModeApply }
func (m Mode) reachesCloud() bool { return m == ModePlan || m == ModeApply }

// Deployment is an open deployment. It does one thing at a time.
type Deployment struct {
	workspace   *Workspace
	mode        Mode
	environment plugin.Environment
	secrets     *namedSecrets
	engine      *engine.Engine
	// store is nil unless the state is locked.
	store *state.Store
	// observe takes the engine's events: the UI's during a run, otherwise the logger's.
	observe func(engine.Event)
}

// Open opens a deployment, which need not exist yet.
func (w *Workspace) Open(ctx context.Context, name string, mode Mode) (*Deployment, error) {
	d := &Deployment{workspace: w, mode: mode, secrets: &namedSecrets{}, observe: w.log.Event}
	var err error
	if w.config.Secrets != nil {
		if d.secrets.values, err = w.config.Secrets(name); err != nil {
			return nil, err
		}
	}
	recorded, err := d.openState(ctx, name)
	if err != nil {
		return nil, err
	}
	if d.environment, err = w.environment(ctx, name, mode); err != nil {
		return nil, join(err, d.Close())
	}
	if d.environment.SandboxURL != "" {
		w.checkSameSandbox(d.environment.WorkDir, len(recorded.Instances) > 0, mode == ModeApply)
	}
	d.engine = engine.New(engine.Config{
		Environment: d.environment, State: recorded, Store: d.store, Hidden: w.config.Hidden, Secret: d.secrets.lookUp,
		Plugins: w.plugins, RunScripts: w.config.RunScripts, Parallel: w.config.Parallel, Stop: w.config.Stop,
		Observe: func(event engine.Event) { d.observe(event) },
	})
	if mode.locks() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.locked = append(w.locked, d)
	}
	return d, nil
}

func (d *Deployment) openState(ctx context.Context, name string) (*state.State, error) {
	w := d.workspace
	if d.mode == ModeOffline && inBucket(w.config.State) {
		return state.New(), nil
	}
	ctx, cancel := UntilStopped(ctx, w.config.Stop)
	defer cancel()
	location, err := w.location(ctx, name)
	if err != nil {
		return nil, err
	}
	if !d.mode.locks() {
		return state.Read(ctx, location, w.stateOptions())
	}
	if d.store, err = state.Open(ctx, location, w.stateOptions()); err != nil {
		return nil, err
	}
	return d.store.State(), nil
}

func (w *Workspace) environment(ctx context.Context, name string, mode Mode) (plugin.Environment, error) {
	environment := plugin.Environment{Deployment: name, Rehearsal: w.rehearsal(), Trace: w.config.Trace != nil}
	var err error
	environment.WorkDir, err = filepath.Abs(filepath.Join(LocalDir(w.config.State, w.rehearsal()), "work", name))
	if err != nil {
		return environment, fmt.Errorf("find the state folder: %w", err)
	}
	if mode.reachesCloud() {
		environment.SandboxURL, err = w.sandboxURL(ctx)
	}
	return environment, err
}

// Close saves the state and releases its lock. Until then, another reader may
// miss a run's last writes. Closing again does nothing.
func (d *Deployment) Close() error {
	store := d.store
	if d.store = nil; store == nil {
		return nil
	}
	return store.Close()
}

// Records returns the recorded instances, by node.
func (d *Deployment) Records() []*state.Instance { return d.engine.Records() }

// Outputs evaluates the stored blueprint's outputs and capabilities.
func (d *Deployment) Outputs() (engine.Outputs, error) { return d.engine.Outputs() }

// Sealed reports whether the state holds secrets whose key is missing.
func (d *Deployment) Sealed() bool { return d.engine.Sealed() }

// OverrideInputs replaces some stored inputs, for a workflow that takes no blueprint.
func (d *Deployment) OverrideInputs(given map[string]blueprint.Given) error {
	return d.engine.OverrideInputs(given)
}
