// Package pluginhost keeps the processes of the plugins that one command uses.
package pluginhost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// maxRestarts bounds how often one call outlives its plugin's process.
const maxRestarts = 5

// Client is a running plugin, as [plugin.Launch] returns it.
type Client interface {
	plugin.Plugin
	Discover(context.Context, plugin.Query) (plugin.Discovery, error)
	Close() error
}

// Launcher starts the process of a plugin that a blueprint in dir declares.
type Launcher func(ctx context.Context, declared *blueprint.Plugin, dir string) (Client, error)

// ErrUnavailable is what a Launcher returns for a plugin that cannot be had
// offline. Validation then goes without that plugin's checks.
var ErrUnavailable = errors.New("the plugin has not been fetched yet")

// Host starts each plugin when it is first needed, and again if it dies.
type Host struct {
	launch Launcher

	mu        sync.Mutex
	processes map[string]*Process
}

// Process is one life of a plugin.
type Process struct {
	ready       chan struct{}
	Client      Client
	Description plugin.Description
	err         error
}

// New returns a host with no process yet.
func New(launch Launcher) *Host {
	return &Host{launch: launch, processes: map[string]*Process{}}
}

// ID names a plugin in memos and among processes. The package name comes
// first since it stays when a blueprint gives the plugin another name.
func ID(declared *blueprint.Plugin) string { return cmp.Or(declared.PackageName, declared.Name) }

// Warm starts a plugin in the background, ahead of its first call.
func (h *Host) Warm(ctx context.Context, declared *blueprint.Plugin, dir string) {
	h.start(ctx, declared, dir)
}

func (h *Host) start(ctx context.Context, declared *blueprint.Plugin, dir string) *Process {
	h.mu.Lock()
	defer h.mu.Unlock()
	id := ID(declared)
	if running := h.processes[id]; running != nil {
		return running
	}
	fresh := &Process{ready: make(chan struct{})}
	h.processes[id] = fresh
	go func() {
		defer close(fresh.ready)
		// Others share the process, so one caller's deadline must not end it.
		ctx := context.WithoutCancel(ctx)
		client, err := h.launch(ctx, declared, dir)
		if fresh.err = err; err == nil { // beside an error, client may hold a nil pointer
			fresh.Client = client
			fresh.Description, fresh.err = client.Describe(ctx)
		}
	}()
	return fresh
}

// Use calls a plugin, and calls it again in a new process if the old one died.
func (h *Host) Use(ctx context.Context, declared *blueprint.Plugin, dir string, call func(*Process) error) error {
	for restarts := 0; ; restarts++ {
		running := h.start(ctx, declared, dir)
		select {
		case <-running.ready:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		err := running.err
		if err == nil {
			err = call(running)
		}
		if !errors.Is(err, plugin.ErrExited) {
			return err
		}
		if restarts == maxRestarts {
			return fmt.Errorf("plugin %s keeps crashing; run with -v to see what it prints: %w", declared.Name, err)
		}
		h.discard(ID(declared), running)
	}
}

// discard ends what is left of a dead process before another may start, so
// that its children never run beside their own repetition.
func (h *Host) discard(id string, dead *Process) {
	dead.close()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.processes[id] == dead {
		delete(h.processes, id)
	}
}

func (p *Process) close() {
	<-p.ready
	if p.Client != nil {
		_ = p.Client.Close() // it cannot fail
	}
}

// Close ends all the processes.
func (h *Host) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	var closing sync.WaitGroup
	for _, running := range h.processes {
		closing.Go(running.close)
	}
	closing.Wait()
	clear(h.processes)
}

// Discover asks a plugin what already exists.
func (h *Host) Discover(ctx context.Context, declared *blueprint.Plugin, query plugin.Query) (found plugin.Discovery, err error) {
	err = h.Use(ctx, declared, "", func(running *Process) (err error) {
		found, err = running.Client.Discover(ctx, query)
		return err
	})
	return found, err
}
