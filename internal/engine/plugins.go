package engine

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

// Launcher starts the process of a plugin that a blueprint in dir declares.
type Launcher func(ctx context.Context, declared *blueprint.Plugin, dir string) (*plugin.Client, error)

// ErrUnavailable is what a Launcher returns for a plugin that cannot be had
// offline. Validation then goes without that plugin's checks.
var ErrUnavailable = errors.New("the plugin has not been fetched yet")

// Plugins starts each plugin when it is first needed, and again if it dies.
type Plugins struct {
	launch Launcher

	mu        sync.Mutex
	processes map[string]*process
}

// process is one life of a plugin.
type process struct {
	ready       chan struct{}
	client      *plugin.Client
	description plugin.Description
	err         error
}

// NewPlugins returns an empty set.
func NewPlugins(launch Launcher) *Plugins {
	return &Plugins{launch: launch, processes: map[string]*process{}}
}

// pluginID names a plugin in memos and among processes. The package name comes
// first since it stays when a blueprint gives the plugin another name.
func pluginID(declared *blueprint.Plugin) string { return cmp.Or(declared.PackageName, declared.Name) }

// Warm starts a plugin in the background, ahead of its first call.
func (p *Plugins) Warm(ctx context.Context, declared *blueprint.Plugin, dir string) {
	p.start(ctx, declared, dir)
}

func (p *Plugins) start(ctx context.Context, declared *blueprint.Plugin, dir string) *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	id := pluginID(declared)
	if running := p.processes[id]; running != nil {
		return running
	}
	fresh := &process{ready: make(chan struct{})}
	p.processes[id] = fresh
	go func() {
		defer close(fresh.ready)
		// Others share the process, so one caller's deadline must not end it.
		ctx := context.WithoutCancel(ctx)
		if fresh.client, fresh.err = p.launch(ctx, declared, dir); fresh.err == nil {
			fresh.description, fresh.err = fresh.client.Describe(ctx)
		}
	}()
	return fresh
}

// use calls a plugin, and calls it again in a new process if the old one died.
func (p *Plugins) use(ctx context.Context, declared *blueprint.Plugin, dir string, call func(*process) error) error {
	for restarts := 0; ; restarts++ {
		running := p.start(ctx, declared, dir)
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
		p.discard(pluginID(declared), running)
	}
}

// discard ends what is left of a dead process before another may start, so
// that its children never run beside their own repetition.
func (p *Plugins) discard(id string, dead *process) {
	dead.close()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.processes[id] == dead {
		delete(p.processes, id)
	}
}

func (p *process) close() {
	<-p.ready
	if p.client != nil {
		_ = p.client.Close() // it cannot fail
	}
}

// Close ends all the processes.
func (p *Plugins) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var closing sync.WaitGroup
	for _, running := range p.processes {
		closing.Go(running.close)
	}
	closing.Wait()
	clear(p.processes)
}

// Discover asks a plugin what already exists.
func (p *Plugins) Discover(ctx context.Context, declared *blueprint.Plugin, query plugin.Query) (found plugin.Discovery, err error) {
	err = p.use(ctx, declared, "", func(running *process) (err error) {
		found, err = running.client.Discover(ctx, query)
		return err
	})
	return found, err
}

// skips reports whether a rehearsal leaves out a plugin's operations.
func (e *Engine) skips(running *process) bool {
	return e.config.Environment.Rehearsal && !running.description.Rehearses && !e.config.RunScripts
}

// inspects reports whether an operation's plugin has [plugin.Description.Inspects].
func (e *Engine) inspects(ctx context.Context, b binding) (inspects bool, err error) {
	err = e.config.Plugins.use(ctx, b.plugin(), b.revision().model.Dir, func(running *process) error {
		inspects = running.description.Inspects
		return nil
	})
	return inspects, err
}
