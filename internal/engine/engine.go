// Package engine converges a deployment on a model: it expands the model into
// instances, has plugins plan each one, and runs the plan in dependency order.
// Install, scale, heal and uninstall are all that one process. It knows no cloud.
package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"

	"github.com/gcp-provision/gcp-provision/internal/engine/pluginhost"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Config is what an Engine works with.
type Config struct {
	// Environment is passed to plugins; the engine fills in BlueprintDir.
	Environment plugin.Environment
	State       *state.State
	// Store is nil for an engine that only reads.
	Store *state.Store
	// Hidden collects every secret that the engine comes across.
	Hidden *secret.Set
	// Secret looks up the named secrets given to this command.
	Secret func(name string) (string, bool)
	// SecretComes, if set, reports a secret that is given only once the run starts.
	SecretComes func(name string) bool
	// Others are the deployments whose capabilities may be read. It may be nil.
	Others  blueprint.Others
	Plugins *pluginhost.Host
	// RunScripts lets plugins that cannot rehearse run in a rehearsal.
	RunScripts bool
	// Parallel caps the operations in flight; 0 is no cap.
	Parallel int
	// Observe is told what happens, from many goroutines. It may be nil.
	Observe func(Event)
	// Cleanup, if set, returns what is left to delete inside an instance once its users have moved on, or nil.
	Cleanup func(instance string) func(context.Context) error
	// Stop, once closed, lets running operations end but starts no more.
	Stop <-chan struct{}
}

// Engine plans and runs the workflows of one deployment, one at a time.
type Engine struct {
	config Config
	ledger *ledger
	// slots is nil when there is no cap on operations.
	slots chan struct{}
	// restoring is held while scripts are written out of the state.
	restoring sync.Mutex

	mu        sync.Mutex
	revisions map[string]*revision
	// overrides, and the credentials among present, are laid over stored inputs.
	overrides, present map[string]any
	// planning is the latest pass, until its plan is applied.
	planning atomic.Pointer[planner]
	reads    reads
}

// ErrInterrupted reports a run that was told to stop.
var ErrInterrupted = errors.New("interrupted")

// ErrNotInstalled reports a workflow that needs a deployment and found none.
var ErrNotInstalled = errors.New("nothing is installed")

// New returns an engine on the given state.
func New(config Config) *Engine {
	e := &Engine{config: config, ledger: newLedger(config), revisions: map[string]*revision{}}
	if config.State.Sealed && config.Secret != nil {
		e.reopen(config.State.Deployment.Secrets, config.Secret)
	}
	if config.Parallel > 0 {
		e.slots = make(chan struct{}, config.Parallel)
	}
	return e
}

func (e *Engine) stopped() bool {
	select {
	case <-e.config.Stop:
		return true
	default:
		return false
	}
}

// scratchDir holds plugins' temporary files.
func (e *Engine) scratchDir() string { return filepath.Join(e.config.Environment.WorkDir, "tmp") }

// begin prepares for running operations. Its context ends if the state can no
// longer be written, since nothing may be changed that cannot be recorded.
func (e *Engine) begin(ctx context.Context) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		select {
		case <-e.config.Store.Broken():
			cancel(e.config.Store.Err())
		case <-ctx.Done():
		}
	}()
	// A crash may have left keys there. A failure here shows when a plugin writes.
	_ = os.RemoveAll(e.scratchDir())
	return ctx, func() {
		cancel(nil)
		_ = os.RemoveAll(e.scratchDir())
	}
}

// skips reports whether a rehearsal leaves out a plugin's operations.
func (e *Engine) skips(running *pluginhost.Process) bool {
	return e.config.Environment.Rehearsal && !running.Description.Rehearses && !e.config.RunScripts
}

// inspects reports whether an operation's plugin has [plugin.Description.Inspects].
func (e *Engine) inspects(ctx context.Context, b binding) (inspects bool, err error) {
	err = e.config.Plugins.Use(ctx, b.plugin(), b.revision().model.Dir, func(running *pluginhost.Process) error {
		inspects = running.Description.Inspects
		return nil
	})
	return inspects, err
}
