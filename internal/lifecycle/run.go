package lifecycle

import (
	"context"
	"errors"
	"log"
	"maps"
	"slices"
	"sync"

	"github.com/gcp-provision/gcp-provision/gcp"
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

	// The mutex guards these and the spec's records, since parts are made side by side.
	mutex   sync.Mutex
	changes plugin.Changes
	touched map[string]*record
}

func (r *Run) observe(ctx context.Context) context.Context {
	observer := observe.Observer{Waiting: r.Host.Progress}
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
func (r *Run) Client() (*gcp.Client, error) { return r.place.client() }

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
	if main := r.records[mainKey]; main != nil && main.Standing != "" {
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
	live, err = r.edit(ctx, r.records[mainKey], live, func(live Object) ([]gcp.Request, intent) { return requests(live), intent{} })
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
	maps.Copy(r.changes.Attributes, news(&r.Node, attributes))
}
