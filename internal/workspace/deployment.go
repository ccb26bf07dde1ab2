package workspace

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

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
	// parent is set for a component's deployment.
	parent *Deployment
	family family
}

// Open opens a deployment, which need not exist yet.
func (w *Workspace) Open(ctx context.Context, name string, mode Mode) (*Deployment, error) {
	return w.open(ctx, name, opening{mode: mode})
}

// opening says how a deployment is opened.
type opening struct {
	mode   Mode
	parent *Deployment
	// patience is the least time to wait for its lock.
	patience time.Duration
	// aside keeps its plan from being what other deployments read.
	aside bool
	// foreign says that it is not the command's own, and so has only the secrets of its last install.
	foreign bool
}

func (w *Workspace) open(ctx context.Context, name string, how opening) (*Deployment, error) {
	mode, parent := how.mode, how.parent
	d := &Deployment{workspace: w, mode: mode, secrets: &namedSecrets{parent: parent, foreign: how.foreign}, observe: w.log.Event, parent: parent}
	if pinned := w.pins[name]; pinned != nil && !how.foreign {
		d.secrets.pinned = pinned.Secrets
	}
	recorded, err := d.openState(ctx, name, max(how.patience, w.config.LockTimeout))
	if err != nil {
		return nil, err
	}
	if w.config.Secrets != nil && !how.foreign {
		if d.secrets.values, err = w.config.Secrets(name, parent != nil || recorded.Deployment.Owner != ""); err != nil {
			return nil, join(err, d.Close())
		}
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
		Cleanup: d.family.cleanupOf, SecretComes: d.secrets.comes, Others: others{context.WithoutCancel(ctx), w, name},
		Observe: func(event engine.Event) { d.observe(event) },
	})
	if !how.aside {
		w.roster.add(d)
	}
	if mode.locks() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.locked = append(w.locked, d)
	}
	return d, nil
}

func (d *Deployment) openState(ctx context.Context, name string, patience time.Duration) (*state.State, error) {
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
	if d.store, err = w.lock(ctx, location, patience); err != nil {
		return nil, err
	}
	return d.store.State(), nil
}

func (w *Workspace) environment(ctx context.Context, name string, mode Mode) (plugin.Environment, error) {
	environment := plugin.Environment{Deployment: name, Rehearsal: w.rehearsal(), Trace: w.config.Trace != nil}
	var err error
	environment.WorkDir, err = filepath.Abs(filepath.Join(w.localDir(w.rehearsal()), "work", name))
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

// Name returns the deployment's.
func (d *Deployment) Name() string { return d.environment.Deployment }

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
