// Package workspace drives deployments without a command line. It joins the
// blueprint loader, the state, the plugins, the sandbox and the engine, and
// prints nothing: a [Logger] and a [UI] do that.
//
// To change a deployment, call [Workspace.Open], [Deployment.Plan] with a
// [Workflow], and [Deployment.Apply]. A program that uses this package must call
// [RunSubprocess] first, since the built-in plugins are that program started again.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/engine/pluginhost"
	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

// Config is what the deployments of a workspace share.
type Config struct {
	// State is a folder, or gs://BUCKET/PREFIX.
	State string
	// Home is the project's folder, which holds the local files of a state in a bucket. The default is the working directory.
	Home string
	// Sandbox rehearses on the embedded emulator, and SandboxURL on a running one.
	Sandbox    bool
	SandboxURL string
	// StandIns has a rehearsal make up the external resources that its sandbox lacks.
	StandIns bool
	// RunScripts runs scripts and playbooks even in a rehearsal.
	RunScripts bool
	// Parallel caps a deployment's operations in flight; 0 is no cap.
	Parallel int
	// NoFetch downloads and builds no plugin.
	NoFetch bool
	// LockLabel tells others what holds a deployment's lock, such as "install".
	LockLabel string
	// LockTimeout is how long to wait for a lock that another run holds.
	LockTimeout time.Duration
	// Command, if set, returns the command line for the history, with no secret in it.
	Command func() string
	// Deny, if set, returns the harms for which a plan of a deployment is refused.
	Deny func(deployment string) []Harm
	// Blueprints has the paths of those that components and imports name by an id or a URL.
	Blueprints map[string]string
	// Secrets returns a deployment's named secrets as it is opened. It may be nil.
	// A component's win over those that it has from its parent.
	Secrets func(deployment string, component bool) (map[string]string, error)
	// Hidden collects every secret that is met, for the caller to redact. It is required.
	Hidden *secret.Set
	// Log is required.
	Log Logger
	// Trace, if set, has plugins log their API calls, and takes what they print.
	Trace func(plugin string) io.Writer
	// Stop, once closed, lets running operations end but starts no more.
	Stop <-chan struct{}
}

// Logger takes the messages that need no answer, from many goroutines. They may
// hold secrets.
type Logger interface {
	Note(format string, args ...any)
	Warn(format string, args ...any)
	// Event takes the engine's events outside a run, as in planning.
	Event(engine.Event)
}

// Workspace is the deployments of one state location, with the plugin processes
// and the sandbox that they share. It is safe for concurrent use.
type Workspace struct {
	config  Config
	log     Logger
	keys    *state.Keyring
	plugins *pluginhost.Host
	// settings are set in a twin, and readOnly in the view that a twin takes of its original.
	settings rehearsal.Settings
	readOnly bool

	mu sync.Mutex
	// locked are the deployments whose state was opened for writing.
	locked []*Deployment
	roster roster
	// visiting is held while a relationship runs a workflow in another deployment.
	visiting sync.Mutex
	// asking is held while an interrupted change is confirmed and finished.
	asking sync.Mutex
	// unpacked and loaded hold a function for each archive and each blueprint of a component.
	unpacked, loaded sync.Map
	// uploaded has the file of each blueprint that a component has given an id, for those that follow it.
	uploaded sync.Map
	// commits holds one for each folder whose git commit was asked for.
	commits sync.Map
	// original is set in a twin, whose history and saved plans are those of that workspace.
	original *Workspace
	// pins are, by deployment, what a saved plan or a run of the history installs.
	pins map[string]*pin

	cloudMu sync.Mutex
	cloud   *sandbox.Server
}

// New returns a workspace. It starts and opens nothing until that is needed.
func New(config Config) *Workspace {
	w := &Workspace{config: config, log: config.Log, keys: state.NewKeyring()}
	w.plugins = pluginhost.New(w.launch)
	return w
}

// Close closes the deployments that are still open, the plugins and the sandbox.
func (w *Workspace) Close() (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var plugins sync.WaitGroup
	plugins.Go(w.plugins.Close)
	for _, d := range w.locked {
		err = join(err, d.Close())
	}
	plugins.Wait()
	w.cloudMu.Lock()
	defer w.cloudMu.Unlock()
	if w.cloud != nil { // last, as it may hold the state
		err = join(err, w.cloud.Close())
	}
	return err
}

// join leaves a lone error as it is, so that a caller can tell that a run has
// already failed with it.
func join(a, b error) error {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return errors.Join(a, b)
}

func (w *Workspace) rehearsal() bool { return w.config.Sandbox || w.config.SandboxURL != "" }

// UntilStopped returns a context that ends as soon as stop is closed, for work
// that has nothing to finish first.
func UntilStopped(ctx context.Context, stop <-chan struct{}) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		select {
		case <-stop:
			cancel(engine.ErrInterrupted)
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}
