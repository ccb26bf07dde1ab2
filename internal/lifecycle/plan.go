package lifecycle

import (
	"context"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// planner answers the questions of one run. Without a cache it is offline, and
// takes every subject to be new.
type planner struct {
	*Plugin
	cache *cache
}

func (*planner) Close() error { return nil }

// draft is a proposal in the making.
type draft struct {
	*Spec
	plugin.Proposal
	planner *planner
	goal    plugin.Goal
	// Both are nil if nothing can be read.
	client *gcp.Client
	get    getFunc
}

func (p *planner) Propose(ctx context.Context, subject *plugin.Subject, goal plugin.Goal) (plugin.Proposal, error) {
	ctx = Traced(ctx, subject.Environment)
	s, err := p.newSpec(ctx, subject)
	if err != nil {
		return plugin.Proposal{}, err
	}
	if s.place.offline = p.cache == nil || goal == plugin.GoalDelete; p.cache == nil {
		clear(s.records)
	}
	s.planning = true
	d := &draft{Spec: s, planner: p, goal: goal}
	for _, operation := range subject.OwnOperations() {
		if !p.Serves(operation.Task) && goal != plugin.GoalDelete {
			s.Errorf("", "%s", unsupported(operation))
		}
	}
	if subject.Link != nil {
		err = d.relationship(ctx)
	} else {
		err = d.node(ctx)
	}
	d.Diagnostics, d.Secrets, d.Proposal.Public = s.diagnostics, s.secrets, distinct(s.public)
	return d.Proposal, err
}

// connect makes reading possible, if it is.
func (d *draft) connect() {
	if d.place.offline || d.Err() != nil || !d.credentialsKnown() {
		return
	}
	if client, err := d.place.client(); err == nil {
		d.client, d.get = client, d.planner.cache.getter(client)
	}
}

func (d *draft) node(ctx context.Context) error {
	t, operation, found := d.planner.maker(d.Subject)
	d.use(operation)
	switch {
	case t == nil:
		return nil
	case d.goal == plugin.GoalDelete:
		d.Action = plugin.ActionDelete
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
	if d.Action == plugin.ActionUpdate {
		d.Operations = append([]string{operation.Key()}, d.Operations...)
	}
	if d.Action == plugin.ActionReplace {
		d.weighLoss(ctx, t)
	}
	return err
}

// weighLoss says what removing the present object comes to.
func (d *draft) weighLoss(ctx context.Context, t *Type) {
	rec := d.records[mainKey]
	if rec == nil && d.Note() == nil || rec != nil && rec.Standing == deleted {
		return
	}
	switch policy := d.deletionPolicy(); {
	case rec != nil && rec.Standing == external, policy == policyKeep:
		d.Proposal.Keeps = true
	case policy == policyProtect:
		d.Refused = protected
	case rec.made() && d.guarded(ctx, rec):
		d.Refused = "it has deletionProtection, so GCP would refuse to delete it; turn that off first"
	default:
		d.LosesData = rec.made() && t.LosesData != nil && t.LosesData(rec.Applied.Body)
		d.Disruptive = rec.made() && rec.Ref.Collection() == "instances" && d.Action == plugin.ActionReplace
	}
}

// guarded reports whether GCP itself protects an object. A deletion reads it
// only if it was protected when last seen, and is not held up by a failed read.
func (d *draft) guarded(ctx context.Context, rec *record) bool {
	const field = "deletionProtection"
	if d.goal == plugin.GoalDelete && d.planner.cache != nil && d.Node.Attributes[field] == true {
		d.place.offline = false
		d.connect()
	}
	if d.get == nil || d.Node.Attributes[field] == nil {
		return false
	}
	live, err := d.get(ctx, rec.Ref)
	return err == nil && rec.is(live) && live[field] == true
}

func (d *draft) object(ctx context.Context, t *Type) error {
	main := d.describe(t)
	if main.ref != "" {
		d.connect()
	}
	rec := d.records[mainKey]
	switch {
	case rec == nil || rec.Standing == "" || rec.Standing == deleted:
		d.Action, d.Gone = plugin.ActionCreate, rec != nil && rec.Standing == deleted
		return d.newObject(ctx, t, main)
	case d.Err() != nil:
		return nil
	case len(d.vague) > 0 || main.ref != "" && d.get == nil:
		d.planVaguely(rec)
		return nil
	case d.External() || rec.Standing == external:
		return d.externalObject(ctx, t, main, rec)
	}
	return d.ownObject(ctx, t, main, rec)
}

// planVaguely plans an update whose extent only the run can tell. The run will
// make any change that can be made in place, and refuse others.
func (d *draft) planVaguely(rec *record) {
	d.Action = plugin.ActionUpdate
	if rec.Standing != external {
		d.Claim = string(rec.Ref)
	}
	inputs := d.vague
	if len(inputs) == 0 {
		inputs = []string{d.place.property}
	}
	for _, input := range inputs {
		d.Fields = append(d.Fields, plugin.FieldChange{Path: vaguePrefix + input, New: plugin.Unknown{}})
	}
}

func (d *draft) replace(ctx context.Context, t *Type, main *resource) error {
	// While the old object lasts, it would keep a doomed one from being deleted.
	d.CreateFirst = t.CreateFirst && d.records[mainKey].made() && !d.External() && len(d.Doomed) == 0
	d.Action = plugin.ActionReplace
	return d.newObject(ctx, t, main)
}

func (d *draft) noteMove(from, to gcp.Ref) {
	if from == to {
		return
	}
	change := plugin.FieldChange{Path: "location", Old: string(from), New: fields.ToContract(string(to)), Replaces: true}
	if from.Siblings() == to.Siblings() {
		change.Path, change.Old, change.New = "name", from.Name(), fields.ToContract(to.Name())
	}
	d.Fields = append(d.Fields, change)
}

// externalObject plans a node that is external, or was.
func (d *draft) externalObject(ctx context.Context, t *Type, main *resource, rec *record) error {
	wasExternal := rec.Standing == external
	if wasExternal != d.External() {
		d.Fields = append(d.Fields, plugin.FieldChange{Path: "use_external_resource", Old: wasExternal, New: d.External()})
	}
	if rec.wanted() != main.ref && rec.Ref != main.ref || !d.External() || wasExternal && d.goal == plugin.GoalReplace {
		d.noteMove(rec.wanted(), main.ref)
		return d.replace(ctx, t, main)
	}
	if !wasExternal {
		d.Action, d.Reason = plugin.ActionUpdate, "it stays as it is, and is no longer managed"
	}
	var live Object
	if t.exists(main.ref) {
		var err error
		if live, err = d.lookUp(ctx, t, main.ref); live == nil {
			return err
		}
	}
	d.Attributes = news(&d.Node, d.snapshot(t, rec.Ref, live))
	return nil
}

func (d *draft) ownObject(ctx context.Context, t *Type, main *resource, rec *record) (err error) {
	var live Object
	if rec.made() {
		if live, err = read(ctx, d.get, rec.Ref, rec.Nested); err != nil {
			return err
		}
		if !rec.is(live) {
			d.Action, d.Gone, d.Reason = plugin.ActionCreate, true, "it was deleted outside this deployment"
			return d.newObject(ctx, t, main)
		}
	}
	var steps []step
	if d.noteMove(rec.wanted(), main.ref); rec.made() && rec.Ref.Collection() == main.ref.Collection() {
		steps = main.compare(rec, live, d.ignored)
		d.noteSteps(main, steps)
	}
	d.noteDoomed(live)
	if d.goal == plugin.GoalReplace || d.Reason != "" || slices.ContainsFunc(d.Fields, func(f plugin.FieldChange) bool { return f.Replaces }) {
		d.Refused = "" // a new object may be of any size
		return d.replace(ctx, t, main)
	}
	if err := d.ownParts(ctx); err != nil {
		return err
	}
	d.Claim, d.Disruptive = string(rec.Ref), stopsMachine(steps, live)
	next := live
	if len(steps) > 0 || t.Review != nil {
		next = fields.Apply(live, changesOf(steps))
	}
	if t.Review != nil {
		t.Review(d.Spec, next, &d.Proposal)
	}
	if len(d.Fields) > 0 {
		d.Action = plugin.ActionUpdate
	}
	d.Attributes = news(&d.Node, d.snapshot(t, rec.Ref, next))
	return nil
}

func (d *draft) noteSteps(want *resource, steps []step) {
	for _, each := range steps {
		change := plugin.FieldChange{Path: want.pathOf(each.Change), Old: each.Old, New: fields.ToContract(each.New), Drift: each.Drift}
		switch {
		case each.refuse != "":
			d.Refused = each.refuse
		case change.Path == "name" && slices.ContainsFunc(d.Fields, func(f plugin.FieldChange) bool { return f.Path == "name" }):
			continue // the move shows it
		case each.Met:
			change.Reason = "it is so already"
		case each.update == nil && want.key != mainKey:
			change.Reason = "this part is made again"
		case each.update == nil:
			change.Replaces, change.Reason = true, "GCP cannot change it in place"
		case each.update.Stops:
			change.Reason = "the VM must be stopped for it"
		}
		d.Fields = append(d.Fields, change)
	}
}

func (d *draft) ownParts(ctx context.Context) error {
	for _, part := range d.parts {
		rec := d.records[part.key]
		var live Object
		if rec.made() {
			var err error
			if live, err = d.get(ctx, rec.Ref); err != nil {
				return err
			}
		}
		if rec.made() && rec.is(live) && rec.Ref == part.ref {
			d.noteSteps(part, part.compare(rec, live, nil))
			continue
		}
		d.Fields = append(d.Fields, plugin.FieldChange{Path: label(part.key), New: fields.ToContract(part.body), Drift: rec.made() && !rec.is(live)})
		if err := d.checkFree(ctx, part); err != nil {
			return err
		}
	}
	for _, rec := range d.staleParts() {
		d.Fields = append(d.Fields, plugin.FieldChange{Path: label(rec.key), Old: rec.Applied.Body})
	}
	return nil
}
