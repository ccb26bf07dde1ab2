package lifecycle

import (
	"cmp"
	"context"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/internal/observe"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// planner answers the questions of one run. Without a cache it is offline, and
// takes every subject to be new.
type planner struct {
	*Plugin
	cache *cache
}

func (*planner) Close() error { return nil }

// planBuilder builds one proposal.
type planBuilder struct {
	*Spec
	plugin.Proposal
	planner *planner
	goal    plugin.Goal
	// blind says that what the subject would read is yet to be provided.
	blind bool
	// These are unset if nothing can be read.
	client *gcp.Client
	get    mutation.Getter
	cloud  Cloud
}

func (p *planner) Propose(ctx context.Context, subject *plugin.Subject, goal plugin.Goal) (plugin.Proposal, error) {
	observer := observe.From(Traced(ctx, subject.Environment))
	observer.Expected = func(service string) bool {
		_, present := p.outlook.provides(service)
		return present
	}
	ctx = observe.With(ctx, observer)
	proposal, err := p.propose(ctx, subject, goal, false)
	if p.outlook.explains(err) {
		return p.propose(ctx, subject, goal, true)
	}
	return proposal, err
}

func (p *planner) propose(ctx context.Context, subject *plugin.Subject, goal plugin.Goal, blind bool) (plugin.Proposal, error) {
	s, err := p.newSpec(ctx, subject)
	if err != nil {
		return plugin.Proposal{}, err
	}
	if s.Config.offline = p.cache == nil || goal == plugin.GoalDelete || goal == plugin.GoalOperate; p.cache == nil {
		s.memo = &mutation.Memo{}
	}
	s.planning = true
	d := &planBuilder{Spec: s, planner: p, goal: goal, blind: blind}
	for _, operation := range subject.OwnOperations() {
		if !p.Serves(operation.Task) && goal != plugin.GoalDelete {
			s.Errorf("", "%s", unsupported(operation))
		}
	}
	switch {
	case subject.Link != nil:
		err = d.relationship(ctx)
	case goal == plugin.GoalOperate:
		d.weighOperations(ctx)
	default:
		err = d.node(ctx)
	}
	d.Defaults, d.NodeDefaults = s.Config.takenDefaults()
	d.Diagnostics, d.Secrets, d.Proposal.Public = s.Diagnostics, s.secrets, distinct(s.public)
	return d.Proposal, err
}

// connect makes reading possible, if it is.
func (d *planBuilder) connect() {
	if d.blind || d.Config.offline || d.Err() != nil || !d.Config.credentialsKnown() {
		return
	}
	if client, err := d.Config.client(); err == nil {
		d.client, d.get = client, d.planner.cache.getter(client)
		d.cloud = d.planner.cloud(client, d.get)
	}
}

func (d *planBuilder) node(ctx context.Context) error {
	t, operation, found := d.planner.createOperation(d.Subject)
	d.use(operation)
	defer d.shareEntries()
	switch t = t.forNode(d.Spec); {
	case t == nil:
		return nil
	case d.goal == plugin.GoalDelete:
		d.Action, d.Proposal.External = plugin.ActionDelete, d.Spec.External()
		d.weighLoss(ctx, t)
		if name := d.pinned(nil); name != "" {
			d.Refused = "its deletion_policy is keep, but it uses " + name + ", which GCP therefore cannot delete; keep or forget that too"
		}
		return nil
	case !found: // the blueprint makes the object its own way
		return nil
	}
	var err error
	if t.Propose != nil {
		d.deletionPolicy()
		d.Proposal = t.Propose(d.Spec, d.goal)
	} else {
		err = d.object(ctx, t)
	}
	if d.Proposal.External = d.Spec.External(); d.Action == plugin.ActionUpdate {
		d.Operations = append([]string{operation.Key()}, d.Operations...)
	}
	if d.Action == plugin.ActionReplace {
		d.weighLoss(ctx, t)
	}
	return err
}

func (d *planBuilder) object(ctx context.Context, t *Type) error {
	main := d.describeForPlan(t)
	place := main.ref
	if len(d.entries) > 0 {
		place = cmp.Or(place, d.entries[0].holder)
	}
	if d.blind = d.blind || !t.UsesExisting && d.outlook.awaits("projects/"+place.Project()); place != "" {
		d.connect()
	}
	if t.UsesExisting && d.get != nil {
		if err := d.lookForExisting(ctx, d.get, main); err != nil {
			return err
		}
	}
	rec := d.memo.Main()
	switch {
	case rec.InDoubt():
		return d.objectInDoubt(ctx, t, main, rec)
	case rec == nil || rec.State == "" || rec.State == mutation.Deleted:
		d.Action, d.Gone = plugin.ActionCreate, rec != nil && rec.State == mutation.Deleted
		return d.newObject(ctx, t, main)
	case d.Err() != nil:
		return nil
	case len(d.Unknown) > 0 || place != "" && d.get == nil:
		d.planDeferred(t, rec)
		return nil
	case d.Spec.External() || rec.State == mutation.External:
		return d.externalObject(ctx, t, main, rec)
	}
	return d.ownObject(ctx, t, main, rec)
}
