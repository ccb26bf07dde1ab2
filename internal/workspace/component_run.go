package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Invoke carries out what Propose has planned.
func (p composer) Invoke(ctx context.Context, call *plugin.Invocation, host plugin.Host) (result plugin.Result, err error) {
	d := find(&p.w.roster.active, call.Environment.Deployment)
	if call.Link != nil {
		if result.TargetAttributes, err = d.runWorkflow(ctx, call); err == nil {
			result.Memo = plugin.Values{ranKey: true}
		}
		return result, err
	}
	c := readComponent(&call.Subject)
	planned := d.family.child(c.Node.ID)
	if workflow, passes := cascade(call.Operation); passes && planned.operated {
		c.id = c.owned()
		return result, d.runInChild(ctx, c, workflow)
	}
	switch call.Operation.Task {
	case "install", "refresh":
		if call.Planned != nil && planned.install != nil {
			err = d.installChild(ctx, c, planned, host)
		}
		if err == nil {
			result.Attributes, err = d.refresh(ctx, c, planned)
		}
	case "uninstall":
		err = d.uninstallChild(ctx, c)
	case "check_status":
		err = d.checkChild(ctx, c)
	}
	return result, err
}

func (d *Deployment) installChild(ctx context.Context, c *component, planned child, host plugin.Host) error {
	// The child is on record before anything is done in it.
	if err := host.Checkpoint(ctx, plugin.Changes{Memo: plugin.Values{ownedKey: planned.Name()}, Claim: new(claimOn(planned.Name()))}); err != nil {
		return err
	}
	inputs := c.bind(planned.model)
	if err := c.Err(); err != nil {
		return err
	}
	planned.secrets.passed.Store(new(c.passed("secrets")))
	planned.engine.SetInputs(planned.install.own, inputs)
	run := func(ctx context.Context) error { return d.applyChild(ctx, planned.Deployment, planned.install) }
	if planned.held != nil {
		return planned.held.start(ctx, run)
	}
	return run(ctx)
}

func (d *Deployment) refresh(ctx context.Context, c *component, planned child) (plugin.Values, error) {
	other := planned.Deployment
	if planned.install == nil {
		c.id = cmp.Or(c.owned(), c.id)
		var err error
		if other, err = d.sharedPeer(ctx, c); other == nil {
			return nil, cmp.Or(err, c.Err(), errors.New("the deployment's id is not known"))
		}
	}
	attributes, err := c.attributes(other)
	if err == nil && !plugin.Known(attributes) {
		err = fmt.Errorf("what deployment %q offers is not known yet; if it is a component, depend on that node", other.Name())
	}
	if err != nil {
		return nil, err
	}
	return attributes, nil
}

func (d *Deployment) uninstallChild(ctx context.Context, c *component) error {
	planned := d.family.child(c.Node.ID)
	if planned.removal == nil {
		return nil
	}
	if err := d.applyChild(ctx, planned.leaving, planned.removal); err != nil {
		return err
	}
	if left := len(planned.leaving.Records()); left > 0 {
		return fmt.Errorf("deployment %q still has %d instances", planned.leaving.Name(), left)
	}
	return nil
}

func (d *Deployment) checkChild(ctx context.Context, c *component) error {
	if c.id = cmp.Or(c.owned(), c.id); c.owned() == "" {
		other, err := d.sharedPeer(ctx, c)
		if other != nil && slices.ContainsFunc(other.Records(), func(r *state.Instance) bool { return r.State != "started" }) {
			return fmt.Errorf("not all of deployment %q is started; see `provision status -d %[1]s`", c.id)
		}
		return cmp.Or(err, c.Err())
	}
	return d.runInChild(ctx, c, execute(engine.Execution{Passes: []engine.Pass{{Operation: "cloudify.interfaces.validation.check_status"}}}))
}

// cascade returns what a workflow's stop or start of a component runs in the child.
func cascade(operation plugin.Operation) (_ Workflow, passes bool) {
	name, _ := strings.CutPrefix(operation.Name, "cloudify.interfaces.lifecycle.")
	if name != "stop" && name != "start" {
		return Workflow{}, false
	}
	workflow, err := Named(name, nil)
	return workflow, err == nil
}

func (d *Deployment) runInChild(ctx context.Context, c *component, workflow Workflow) error {
	opened, err := d.openChild(ctx, c)
	if err != nil || !opened.installed() {
		return err
	}
	plan, err := opened.Plan(ctx, workflow, d.family.ui)
	if err != nil || len(plan.Changes) == 0 {
		return err
	}
	d.root().deny(ctx, plan.Plan)
	return d.applyChild(ctx, opened, plan)
}

// applyChild runs a plan that was confirmed as a part of this deployment's.
func (d *Deployment) applyChild(ctx context.Context, opened *Deployment, plan *Plan) error {
	report, err := opened.Apply(ctx, plan, childUI{d, opened.Name()})
	d.family.keepReport(opened.Name(), plan, report)
	if errors.Is(err, ErrIncomplete) {
		return fmt.Errorf("deployment %q is incomplete", opened.Name())
	}
	return err
}

// childUI passes a child's events on to its parent.
type childUI struct {
	parent *Deployment
	name   string
}

func (childUI) Show(*engine.Plan, bool) {}
func (childUI) Confirm() error          { return nil }
func (childUI) Report(Result) error     { return nil }

func (u childUI) Watch(*engine.Plan) (observe func(engine.Event), done func()) {
	return func(event engine.Event) {
		event.Deployment = cmp.Or(event.Deployment, u.name)
		u.parent.observe(event)
	}, func() {}
}
