package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/engine/pluginhost"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// What Cloudify allows an operation in a local install.
const (
	defaultRetries       = 5
	defaultRetryInterval = 3 * time.Second
)

// call is one operation to run.
type call struct {
	binding
	step      Step
	planned   *plugin.Planned
	following []string
	// inputs are laid over the operation's own.
	inputs           map[string]any
	settle, readOnly bool
	// once leaves retrying to the caller.
	once bool
	// before is recorded as the operation begins, and after with its success.
	before func(*stateTx)
	after  func(tx *stateTx, skipped bool)
}

// invoke runs an operation, retrying as the blueprint allows.
func (r *run) invoke(ctx context.Context, c call) error {
	retries, interval := defaultRetries, defaultRetryInterval
	if c.declared.MaxRetries != nil {
		retries = *c.declared.MaxRetries
	}
	if c.declared.RetryInterval != nil {
		interval = *c.declared.RetryInterval
	}
	for attempt := 0; ; attempt++ {
		err := r.attempt(ctx, c, attempt)
		if err == nil || interrupted(ctx, err) {
			return err
		}
		retryable, may := errors.AsType[*plugin.RetryableError](err)
		if !may || c.once || attempt == retries {
			return fmt.Errorf("%s: %w", c.label(), err)
		}
		pause := interval
		if retryable.After > 0 {
			pause = retryable.After
		}
		r.emit(c, Event{Kind: Retrying, Level: plugin.LevelWarning, Message: fmt.Sprintf("%v; trying again in %s", err, pause)})
		if err := r.pause(ctx, pause); err != nil {
			return err
		}
	}
}

func (r *run) pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-r.engine.config.Stop:
		return ErrInterrupted
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (r *run) emit(c call, event Event) {
	event.Step, event.Operation = c.step, c.label()
	r.engine.emit(event)
}

func (r *run) attempt(ctx context.Context, c call, attempt int) error {
	e := r.engine
	if e.slots != nil {
		if err := r.takeSlot(ctx, c); err != nil {
			return err
		}
		defer func() { <-e.slots }()
	}
	if e.stopped() {
		return ErrInterrupted
	}
	if timeout := c.declared.Timeout; timeout > 0 {
		expired := fmt.Errorf("it did not end within its timeout of %s", timeout)
		if c.declared.TimeoutRecoverable {
			expired = &plugin.RetryableError{Err: expired}
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, expired)
		defer cancel()
	}
	if c.before != nil {
		e.ledger.edit(c.before)
	}
	return e.config.Plugins.Use(ctx, c.plugin(), c.revision().model.Dir, func(running *pluginhost.Process) error {
		if e.skips(running) {
			r.skip(c, fmt.Sprintf("plugin %s cannot rehearse; --run-scripts runs what stays on this machine", c.plugin().Name))
			r.complete(c, plugin.Changes{}, true)
			return nil
		}
		// Built here, since a process that died may have left checkpoints.
		invocation, err := r.invocation(c, attempt, running)
		if err != nil {
			return err
		}
		r.emit(c, Event{Kind: Operating})
		result, err := running.Client.Invoke(ctx, invocation, host{r, c})
		if err != nil {
			e.ledger.record(c.binding, result.Changes, nil)
			return err
		}
		if result.Skipped != "" {
			r.skip(c, result.Skipped)
		}
		if result.Deferred {
			c.after = nil
		}
		r.complete(c, result.Changes, false)
		return nil
	})
}

func (r *run) takeSlot(ctx context.Context, c call) error {
	select {
	case r.engine.slots <- struct{}{}:
		return nil
	default:
		r.emit(c, Event{Kind: Waiting, Level: plugin.LevelDebug, Message: "waiting for its turn under --parallel"})
	}
	select {
	case r.engine.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (r *run) complete(c call, changes plugin.Changes, skipped bool) {
	r.engine.ledger.record(c.binding, changes, func(tx *stateTx) {
		if c.after != nil {
			c.after(tx, skipped)
		}
	})
}

func (r *run) invocation(c call, attempt int, running *pluginhost.Process) (*plugin.Invocation, error) {
	request := r.engine.newRequest(r, c.binding)
	invocation := &plugin.Invocation{Following: c.following, Planned: c.planned, Settle: c.settle, ReadOnly: c.readOnly, Attempt: attempt}
	asked := request.build([]binding{c.binding})
	if asked.Rolling = r.rolling; c.link == nil && c.planned != nil && c.planned.Action >= plugin.ActionCreate && c.phase() == plugin.PhaseInstall {
		request.addIncoming(asked)
	}
	if c.phase() == plugin.PhaseUninstall {
		request.evalErrors = nil // a bad property must not keep a resource from being removed
		if c.link == nil {
			asked.Doomed = r.deletedNext(c.instance)
		}
	}
	request.leniently(func() {
		request.addOperations(asked, slices.DeleteFunc(c.forPlugin(c.pluginID()), func(b binding) bool {
			return b.link == nil && b.phase() != plugin.PhaseInstall
		}))
	})
	inputs := c.declared.Inputs
	if len(c.inputs) > 0 {
		inputs = map[string]any{}
		maps.Copy(inputs, c.declared.Inputs)
		maps.Copy(inputs, c.inputs)
	}
	invocation.Operation = request.operation(c.binding, inputs)
	if len(request.evalErrors) > 0 && !c.settle && !r.engine.needsOnlyMemo(c.binding, running) {
		return nil, request.evalErrors[0]
	}
	for _, warning := range request.warnings {
		if _, said := r.warnings.LoadOrStore(warning.message, true); !said && c.phase() != plugin.PhaseUninstall {
			r.emit(c, Event{Kind: Logged, Level: plugin.LevelWarning, Message: warning.Error()})
		}
	}
	invocation.Subject = *request.finish(asked)
	var err error
	invocation.Environment.BlueprintDir, err = r.engine.blueprintDir(c.binding)
	return invocation, err
}

// host is the engine as one running operation sees it.
type host struct {
	run  *run
	call call
}

func (h host) Log(level plugin.Level, message string) {
	h.run.emit(h.call, Event{Kind: Logged, Level: level, Message: message})
}

func (h host) Progress(message string) {
	h.run.emit(h.call, Event{Kind: Waiting, Level: plugin.LevelInfo, Message: message})
}

func (h host) Checkpoint(ctx context.Context, changes plugin.Changes) error {
	return h.run.engine.ledger.record(h.call.binding, changes, nil)(ctx)
}

func (h host) Secret(_ context.Context, name string) (string, bool, error) {
	value, found := h.run.engine.ledger.secret(name)
	h.run.engine.config.Hidden.Add(value)
	return value, found, nil
}
