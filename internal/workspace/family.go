package workspace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
)

// family is what a deployment knows of its place in a tree of components, during one command.
type family struct {
	// origin is its blueprint's main file.
	origin string
	// sibling is the installed deployment that a new child is scaled from, if any.
	sibling *Deployment
	// These pass from a command to the children.
	ui                          UI
	allowMissing, ignoreFailure bool
	planning                    sync.Mutex
	// descendants counts, in the root, how often a component's blueprint was asked for.
	descendants atomic.Int64

	mu sync.Mutex
	// children are by the id of the instance that stands for each.
	children map[string]*child
	reports  map[*Plan]*engine.Report
	// opened holds a function that opens each descendant, and reserved the instance that has chosen each name. Both are the root's.
	opened, reserved sync.Map
}

// child is what has been planned or found for one instance.
type child struct {
	*Deployment
	node    string
	model   *blueprint.Model
	install *Plan
	// held is set if that plan's run pauses before its cleanup.
	held *heldRun
	// leaving is the deployment that removal uninstalls. It is another one if the child's name changes.
	leaving *Deployment
	removal *Plan
	// previews are the plans of the workflows that it runs in other deployments, by deployment and operation.
	previews map[string]*Plan
	// operated says that a workflow calls its operations by name.
	operated bool
	found    blueprint.Diagnostics
}

func (f *family) note(instance string, edit func(*child)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.children == nil {
		f.children = map[string]*child{}
	}
	if f.children[instance] == nil {
		f.children[instance] = &child{}
	}
	edit(f.children[instance])
}

func (f *family) child(instance string) (found child) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return *cmp.Or(f.children[instance], &found)
}

// all returns the children in the order of their instances' ids.
func (f *family) all() (children []child) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, instance := range slices.Sorted(maps.Keys(f.children)) {
		children = append(children, *f.children[instance])
	}
	return children
}

func (f *family) reserve(name, instance string) bool {
	holder, _ := f.reserved.LoadOrStore(name, instance)
	return holder == instance
}

// keepReport keeps that of a child's run, with the child's name on each step.
func (f *family) keepReport(deployment string, plan *Plan, report *engine.Report) {
	if report == nil {
		return
	}
	for _, steps := range stepsOf(report) {
		for i := range *steps {
			(*steps)[i].Deployment = cmp.Or((*steps)[i].Deployment, deployment)
		}
	}
	for i := range report.Changes {
		report.Changes[i].Deployment = cmp.Or(report.Changes[i].Deployment, deployment)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.reports == nil {
		f.reports = map[*Plan]*engine.Report{}
	}
	f.reports[plan] = report
}

func stepsOf(r *engine.Report) []*[]engine.Outcome {
	return []*[]engine.Outcome{&r.Done, &r.Failed, &r.Interrupted, &r.NotStarted, &r.Ignored, &r.Deferred}
}

// joinReports adds the children's runs to the report of this deployment's own.
func (f *family) joinReports(plan *Plan, report *engine.Report) {
	for _, theirs := range f.reports {
		for i, steps := range stepsOf(theirs) {
			*stepsOf(report)[i] = append(*stepsOf(report)[i], *steps...)
		}
		report.Changes, report.Skipped = append(report.Changes, theirs.Changes...), append(report.Skipped, theirs.Skipped...)
	}
	for _, part := range plan.parts {
		if f.reports[part.Plan] != nil || part.preview {
			continue
		}
		for _, c := range part.Changes {
			report.Changes = append(report.Changes, engine.ChangeOutcome{
				Deployment: cmp.Or(c.Deployment, part.name), Instance: c.Instance, Verb: c.Verb(), Status: engine.StatusNotStarted,
			})
		}
	}
	clear(f.reports)
}

func (d *Deployment) root() *Deployment {
	for d.parent != nil {
		d = d.parent
	}
	return d
}

// descendsFrom reports whether the deployment or one of its ancestors has that name.
func (d *Deployment) descendsFrom(name string) bool {
	return d != nil && (d.Name() == name || d.parent.descendsFrom(name))
}

// openChild opens a component's deployment as its parent is opened, once.
func (d *Deployment) openChild(ctx context.Context, c *component) (*Deployment, error) {
	open, _ := d.root().family.opened.LoadOrStore(c.id, sync.OnceValues(func() (*Deployment, error) {
		return d.workspace.open(ctx, c.id, opening{mode: d.mode, parent: d})
	}))
	return open.(func() (*Deployment, error))()
}

func inComponent(node string, found blueprint.Diagnostics) blueprint.Diagnostics {
	found = slices.Clone(found)
	for i := range found {
		found[i].Message = fmt.Sprintf("in component %q: %s", node, found[i].Message)
	}
	return found
}

// Whole returns a model that was just validated or planned, with the nodes of its components inside them.
func (d *Deployment) Whole(model *blueprint.Model) *blueprint.Model {
	drawn := map[string]bool{}
	for _, ch := range d.family.all() {
		if ch.model != nil && !drawn[ch.node] {
			model, drawn[ch.node] = model.WithChild(ch.node, ch.Whole(ch.model)), true
		}
	}
	return model
}
