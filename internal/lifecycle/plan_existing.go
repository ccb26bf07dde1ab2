package lifecycle

import (
	"context"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// planVaguely plans an update whose extent only the run can tell. The run will
// make any change that can be made in place, and refuse others.
func (d *draft) planVaguely(t *Type, rec *record) {
	d.Action = plugin.ActionUpdate
	if rec.Standing != external {
		d.Claim, d.Disruptive, d.LosesData = string(rec.Ref), t.Shrinks, t.Shrinks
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
	d.CreateFirst = t.CreateFirst && d.records[mainKey].made() && !d.Spec.External() && len(d.Doomed) == 0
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
	if wasExternal != d.Spec.External() {
		d.Fields = append(d.Fields, plugin.FieldChange{Path: "use_external_resource", Old: wasExternal, New: d.Spec.External()})
	}
	if rec.wanted() != main.ref && rec.Ref != main.ref || !d.Spec.External() || wasExternal && d.goal == plugin.GoalReplace {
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
	if d.planEntries(t, live); len(d.Fields) > 0 {
		d.Action = plugin.ActionUpdate
	}
	d.Attributes = news(&d.Node, d.snapshot(t, rec.Ref, live))
	return nil
}

func (d *draft) ownObject(ctx context.Context, t *Type, main *resource, rec *record) (err error) {
	var live Object
	if rec.made() {
		if live, err = d.read(ctx, rec); err != nil {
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
	d.Claim, d.Disruptive = string(rec.Ref), d.Disruptive || stopsMachine(steps, live)
	d.Shared = fields.ToContract(fields.Merge(fields.Pick(main.body, t.Shared...), fields.Pick(main.linked, t.Shared...))).(Object)
	next := live
	if len(steps) > 0 || t.Review != nil {
		next = fields.Apply(live, changesOf(steps, step.effective))
	}
	if t.Review != nil {
		t.Review(d.Spec, next, &d.Proposal)
	}
	if rec.Unanswered != nil && rec.Unanswered.Purpose == deleting {
		d.Reason = "an interrupted request to delete it had no effect, and is not sent again"
	}
	if len(d.Fields) > 0 || d.Reason != "" {
		d.Action = plugin.ActionUpdate
	}
	d.Attributes = news(&d.Node, d.snapshot(t, rec.Ref, next))
	return nil
}

// read returns what is at a record's ref, or nil if that is inside another's parent.
func (d *draft) read(ctx context.Context, rec *record) (Object, error) {
	if lost, err := d.lostParent(ctx, d.parentID, rec); lost || err != nil {
		return nil, err
	}
	return read(ctx, d.get, rec.Ref, rec.Nested)
}

// objectInDoubt plans a node whose insert may yet land. That is sent again in any
// case, so one that would make something else is replaced.
func (d *draft) objectInDoubt(ctx context.Context, t *Type, main *resource, rec *record) error {
	if d.noteDoomed(nil); d.Reason != "" || d.goal == plugin.GoalReplace || main.body == nil || !main.resumes(rec) {
		d.Reason = ""
		d.noteMove(rec.wanted(), main.ref)
		return d.replace(ctx, t, main)
	}
	d.Action, d.Reason = plugin.ActionCreate, "an interrupted request to create it is sent again"
	return d.newObject(ctx, t, main)
}

func (d *draft) noteSteps(want *resource, steps []step) {
	for _, each := range steps {
		change := plugin.FieldChange{Path: want.pathOf(each.Change), Old: each.Old, New: fields.ToContract(each.effective().New), Drift: each.Drift}
		switch {
		case each.refuse != "":
			d.Refused = each.refuse
		case change.Path == "name" && slices.ContainsFunc(d.Fields, func(f plugin.FieldChange) bool { return f.Path == "name" }):
			continue // the move shows it
		case each.linked != nil:
			change.Reason = "a relationship keeps it"
		case each.Met:
			change.Reason = "it is so already"
		case each.update == nil && want.key != mainKey:
			change.Reason, d.Disruptive = "this part is made again", d.Disruptive || want.kind.Serves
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
		change := plugin.FieldChange{Path: label(part.key), New: fields.ToContract(part.body), Drift: rec.made() && !rec.is(live)}
		if rec.inDoubt() && !part.resumes(rec) {
			change.Old, change.Reason = rec.Applied.Body, finishedFirst
		}
		d.Fields = append(d.Fields, change)
		if err := d.checkFree(ctx, part); err != nil {
			return err
		}
	}
	d.listStaleParts()
	return nil
}

func (d *draft) listStaleParts() {
	for _, rec := range d.staleParts() {
		change := plugin.FieldChange{Path: label(rec.key), Old: rec.Applied.Body}
		if rec.inDoubt() {
			change.Reason = finishedFirst
		}
		d.Fields = append(d.Fields, change)
	}
}
