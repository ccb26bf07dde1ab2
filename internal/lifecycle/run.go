package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/internal/observe"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Run is one invocation of a task.
type Run struct {
	*Spec
	Host     plugin.Host
	call     *plugin.Invocation
	plugin   *Plugin
	nodeType *Type
	// deferred is [plugin.Result.Deferred].
	deferred bool

	sender *mutation.Sender
	// changes are the edits to runtime properties.
	changes plugin.Changes
}

func (p *Plugin) newRun(s *Spec, host plugin.Host) *Run {
	return &Run{Spec: s, Host: host, plugin: p, sender: &mutation.Sender{
		Memo: s.memo, Host: host, Parents: s.parents(), IDs: &p.ids, Hold: p.locks.hold,
		Connect: func() (mutation.Client, error) { return s.Config.client() },
		Secrets: func() ([]string, []string) { return s.secrets, distinct(s.public) },
	}}
}

// result returns all that the run has changed of the subject's records.
func (r *Run) result() (plugin.Changes, error) {
	changes, err := r.memo.Changes()
	changes.Attributes, changes.TargetAttributes = r.changes.Attributes, r.changes.TargetAttributes
	changes.Secrets, changes.Public = r.secrets, distinct(r.public)
	if changes.Pending == nil && r.call != nil && r.call.Settle {
		changes.Pending = new(false)
	}
	return changes, err
}

// settle finds out what became of the requests that an interrupted run left in
// flight. It only reads, unless an engine asks it to finish them.
func (r *Run) settle(ctx context.Context) error {
	for _, key := range r.memo.Stored {
		rec := r.memo.Get(key)
		if rec.Intent == nil {
			continue
		}
		inserted, err := r.sender.Recover(ctx, rec)
		if err == nil && r.call.Settle && !r.call.ReadOnly {
			err = r.sender.FinishInsert(ctx, rec)
		}
		if err != nil {
			return err
		}
		if inserted != nil && key == mutation.MainKey && r.nodeType != nil {
			r.refresh(inserted) // relationships that came with the insert find the object by these
		}
	}
	return nil
}

// SaveNote makes a note durable, with the runtime properties set so far. A nil
// note removes it.
func (r *Run) SaveNote(ctx context.Context, note Object) error {
	rec := &mutation.Record{Key: mutation.NoteKey, Entry: note}
	if note != nil {
		rec.State = mutation.Virtual
	}
	r.memo.Keep(rec)
	changes, err := r.result()
	if err != nil {
		return err
	}
	return r.Host.Checkpoint(ctx, changes)
}

// Read returns the node's object. It fails if that is gone, or is no longer the
// same one, with an error that wraps [gcp.ErrNotFound].
func (r *Run) Read(ctx context.Context) (Object, error) {
	main := r.memo.Main()
	if r.Ref() == "" {
		return nil, mutation.Missing("it has not been made yet; run `provision install`")
	}
	live, err := r.sender.Read(ctx, main)
	if err == nil && !main.Is(live) {
		return nil, mutation.Missing(fmt.Sprintf("%s no longer exists; run `provision heal` to recreate it", main.Ref))
	}
	return live, err
}

func (r *Run) observe(ctx context.Context) context.Context {
	observer := observe.Observer{Waiting: r.Host.Progress, Expected: func(service string) bool {
		provided, _ := r.outlook.provides(service)
		return provided
	}}
	if r.Environment.Trace {
		observer.Trace = func(line string) { r.Host.Log(plugin.LevelDebug, line) }
	}
	return observe.With(ctx, observer)
}

// Traced returns the context for reads outside an operation. With no host to
// log to, their trace goes to the process's own log, which the engine shows.
func Traced(ctx context.Context, environment plugin.Environment) context.Context {
	if !environment.Trace {
		return ctx
	}
	return observe.With(ctx, observe.Observer{Trace: func(line string) { log.Print(line) }})
}

// Client returns the client for the subject's configuration.
func (r *Run) Client() (*gcp.Client, error) { return r.Config.client() }

// Planned returns what was confirmed, or nil if the task was called by name.
func (r *Run) Planned() *plugin.Planned { return r.call.Planned }

// Precedes reports whether the run goes on to a task of ours for this subject.
func (r *Run) Precedes(task string) bool { return slices.Contains(r.call.Following, TaskPrefix+task) }

// RequireOwn fails unless the node's object is one that the deployment made.
func (r *Run) RequireOwn() error {
	if !r.Made() {
		return errors.New("it is external or not yet made, and only what this deployment made is changed")
	}
	return nil
}

// Ref returns the node's recorded object, or "" if there is none yet.
func (r *Run) Ref() gcp.Ref {
	if main := r.memo.Main(); main != nil && main.State != "" {
		return main.Ref
	}
	return ""
}

// Change makes a change to the node's own object outside any update, and
// refreshes the snapshot. requests is given the object as just read.
func (r *Run) Change(ctx context.Context, requests func(live Object) []gcp.Request) (Object, error) {
	live, err := r.Read(ctx)
	if err != nil {
		return nil, err
	}
	live, err = r.sender.Edit(ctx, r.memo.Main(), live, func(live Object) ([]gcp.Request, mutation.Intent) { return requests(live), mutation.Intent{} })
	if err == nil {
		r.refresh(live)
	}
	return live, err
}

// Settled returns the node's object once it is no longer busy.
func (r *Run) Settled(ctx context.Context) (Object, error) {
	live, err := r.Read(ctx)
	if err == nil {
		live, err = r.sender.AwaitIdle(ctx, r.memo.Main(), live)
	}
	if err == nil {
		r.refresh(live)
	}
	return live, err
}

// refresh stores the snapshot of the node's object.
func (r *Run) refresh(live Object) {
	r.SetAttributes(r.snapshot(r.nodeType, r.Ref(), live))
}

// SetAttributes sets runtime properties of the node, or of the source.
func (r *Run) SetAttributes(attributes Object) {
	if r.changes.Attributes == nil {
		r.changes.Attributes = plugin.Values{}
	}
	for name := range attributes { // an earlier edit of this run may be out of date
		delete(r.changes.Attributes, name)
	}
	maps.Copy(r.changes.Attributes, changedAttributes(&r.Node, attributes, r.catalog("", r.Ref())))
}

// Attributes returns the node's runtime properties as the run has left them so far.
func (r *Run) Attributes() Object { return fields.Merge(r.Node.Attributes, r.changes.Attributes) }
