package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// planDeferred plans an update whose extent only the run can tell. The run will
// make any change that can be made in place, and refuse others.
func (d *planBuilder) planDeferred(t *Type, rec *mutation.Record) {
	d.Action = plugin.ActionUpdate
	if rec.State != mutation.External {
		d.Claim, d.Disruptive, d.LosesData = string(rec.Ref), t.Shrinks, t.Shrinks
	}
	inputs := d.Unknown
	if len(inputs) == 0 {
		inputs = []string{d.Config.Property}
	}
	for _, input := range inputs {
		d.Fields = append(d.Fields, plugin.FieldChange{Path: deferredPrefix + input, New: plugin.Unknown{}})
	}
}

func (d *planBuilder) replace(ctx context.Context, t *Type, main *resource) error {
	rec := d.memo.Main()
	// While the old object lasts, it would keep a doomed one from being deleted.
	d.CreateFirst = rec.Made() && (t.CreateFirst || t.RenameFirst && rec.Ref != main.ref) && !d.Spec.External() && len(d.Doomed) == 0
	d.Action = plugin.ActionReplace
	if d.checkAsked(t); rec.Made() && !d.CreateFirst {
		d.checkNeeded(ctx)
	}
	err := d.newObject(ctx, t, main)
	if t.HoldsName != "" && rec.Made() && rec.Ref == main.ref {
		d.Refused = t.HoldsName
	}
	return err
}

// checkAsked refuses a replacement that the kind wants asked for. One that goes with its parent's needs no more.
func (d *planBuilder) checkAsked(t *Type) {
	rec := d.memo.Main()
	parent, _, _ := rec.Ref.Split()
	if t.Irreplaceable != "" && rec.Made() && !d.Spec.Keeps() {
		d.Refused = t.Irreplaceable
		return
	}
	if t.Unasked == nil || d.goal == plugin.GoalReplace || !rec.Made() || d.Doomed[string(parent)] != "" || d.Spec.Keeps() {
		return
	}
	var paths []string
	for _, field := range d.Fields {
		if field.Replaces {
			paths = append(paths, field.Path)
		}
	}
	d.Refused = t.Unasked(paths)
}

// checkNeeded keeps an object from being deleted for a successor that needs one which neither exists nor is planned.
func (d *planBuilder) checkNeeded(ctx context.Context) {
	for _, ref := range d.neededRefs {
		if d.get == nil || !fields.Known(string(ref)) || d.dependsOnNew() {
			continue
		}
		if live, err := d.catalog("", ref).Read(ctx, d.get, ref); live == nil && err == nil {
			refusal := fmt.Sprintf("its replacement needs %s, which does not exist; check the name, or relate the node to the one that makes that", ref)
			d.Requires = append(d.Requires, plugin.Requirement{Claim: string(ref), Refusal: refusal})
		}
	}
}

// namePath is what a plan calls the last part of a ref.
const namePath = "name"

// plainName returns that part as its user wrote it.
func plainName(ref gcp.Ref) string {
	if name, err := url.PathUnescape(ref.Name()); err == nil && ref.Host() != "" {
		return name
	}
	return ref.Name()
}

func (d *planBuilder) noteMove(from, to gcp.Ref) {
	if from == to {
		return
	}
	change := plugin.FieldChange{Path: "location", Old: string(from), New: fields.ToContract(string(to)), Replaces: true}
	if from.Siblings() == to.Siblings() {
		change.Path, change.Old, change.New = namePath, plainName(from), fields.ToContract(plainName(to))
	}
	d.Fields = append(d.Fields, change)
}

// externalObject plans a node that is external, or was.
func (d *planBuilder) externalObject(ctx context.Context, t *Type, main *resource, rec *mutation.Record) error {
	wasExternal := rec.State == mutation.External
	if wasExternal != d.Spec.External() {
		d.Fields = append(d.Fields, plugin.FieldChange{Path: "use_external_resource", Old: wasExternal, New: d.Spec.External()})
	}
	if rec.WantedRef() != main.ref && rec.Ref != main.ref || !d.Spec.External() || wasExternal && d.goal == plugin.GoalReplace {
		d.noteMove(rec.WantedRef(), main.ref)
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
	if err := d.planEntries(ctx, t, rec.Ref, live); err != nil {
		return err
	}
	if len(d.Fields) > 0 {
		d.Action = plugin.ActionUpdate
	}
	d.Attributes = changedAttributes(&d.Node, d.snapshot(t, rec.Ref, live), &t.Conventions)
	return nil
}

func (d *planBuilder) ownObject(ctx context.Context, t *Type, main *resource, rec *mutation.Record) (err error) {
	var live Object
	if rec.Made() {
		live, err = d.parents().Read(ctx, d.get, d.parents().Through(d.get), rec)
		if err != nil && t.Dormant != nil && t.Dormant(err) != "" && d.goal != plugin.GoalReplace && len(d.Doomed) == 0 && rec.WantedRef() == main.ref {
			d.Claim = string(rec.Ref)
			d.Warnf("", "it is left as it is, and cannot be read, since %s", t.Dormant(err))
			return nil
		} else if err != nil {
			return err
		}
		if !rec.Is(live) {
			if d.Action, d.Gone, d.Reason = plugin.ActionCreate, true, "it was deleted outside this deployment"; live != nil {
				d.Reason = mutation.NoLongerOurs
			}
			return d.newObject(ctx, t, main)
		}
	}
	if d.noteDoomed(live); main.swapsOut(rec) && d.goal != plugin.GoalReplace && d.Reason == "" && d.deletionPolicy() == policyDelete {
		return d.swap(ctx, t, main, rec)
	}
	var steps []step
	if d.noteMove(rec.WantedRef(), main.ref); rec.Made() && rec.Ref.Collection() == main.ref.Collection() {
		if err := d.adjust(ctx, d.cloud, main, live); err != nil {
			return err
		}
		steps = main.compare(rec, live)
		d.noteSteps(main, steps)
	}
	if d.goal == plugin.GoalReplace || d.Reason != "" || slices.ContainsFunc(d.Fields, func(f plugin.FieldChange) bool { return f.Replaces }) {
		d.Refused = "" // a new object may be of any size
		return d.replace(ctx, t, main)
	}
	if err := d.ownParts(ctx); err != nil {
		return err
	}
	if err := d.planEntries(ctx, t, rec.Ref, live); err != nil {
		return err
	}
	if len(steps) > 0 {
		if _, err := d.resolve(ctx, d.cloud, main); err != nil {
			return err
		}
	}
	if d.Claim = string(rec.Ref); pauseFor(steps, live) != nil {
		d.weighPause(pauseFor(steps, live), live)
	}
	d.listAdditions(main, rec, live, steps)
	d.Shared = fields.ToContract(t.Rules.Merge(fields.Pick(main.body, t.Shared...), fields.Pick(main.linked, t.Shared...))).(Object)
	next := live
	if len(steps) > 0 || t.Review != nil {
		next = fields.Apply(live, changesOf(steps, step.effective))
	}
	if t.Review != nil {
		t.Review(d.Spec, next, &d.Proposal)
		d.Fields = slices.DeleteFunc(d.Fields, func(f plugin.FieldChange) bool { return f.Drift && fields.Under(f.Path, main.ignored...) })
	}
	if rec.Unanswered != nil && rec.Unanswered.Purpose == mutation.Deleting {
		d.Reason = "an interrupted request to delete it had no effect, and is not sent again; it may still arrive, and then this is recreated"
	}
	if len(d.Fields) > 0 || d.Reason != "" {
		d.Action = plugin.ActionUpdate
	}
	d.Attributes = changedAttributes(&d.Node, d.snapshot(t, rec.Ref, next), &t.Conventions)
	return nil
}

// swap plans a move that the API makes in one change.
func (d *planBuilder) swap(ctx context.Context, t *Type, main *resource, rec *mutation.Record) error {
	for _, change := range t.Rules.Diff(main.body, fields.Applied{Body: rec.Applied.Body}, rec.Applied.Body) {
		d.Fields = append(d.Fields, plugin.FieldChange{Path: change.Path.String(), Old: change.Old, New: fields.ToContract(change.New)})
	}
	d.Action, d.Claim, d.Reason = plugin.ActionUpdate, string(main.ref), "the old one is exchanged for the new one in a single change"
	return d.checkFree(ctx, main)
}

// listAdditions shows, in a strict plan, the entries that others have added.
func (d *planBuilder) listAdditions(want *resource, rec *mutation.Record, live Object, steps []step) {
	if !d.Strict {
		return
	}
	for _, added := range want.additions(rec, live) {
		path := added.Path.String()
		removed := slices.ContainsFunc(steps, func(s step) bool { return fields.Under(path, s.Path.String()) })
		if want.kind.Rules.Container(added.Path) != nil && !removed && !fields.Under(path, d.accounted...) {
			d.Fields = append(d.Fields, Addition(path, added.Old))
		}
	}
}

// Addition is how a strict plan shows something that others have added.
func Addition(path string, value any) plugin.FieldChange {
	return plugin.FieldChange{Path: path, Old: value, New: value, Drift: true, Reason: "added outside the deployment; an install leaves it"}
}

// objectInDoubt plans a node whose insert may yet land. That is sent again in any
// case, so one that would make something else is replaced.
func (d *planBuilder) objectInDoubt(ctx context.Context, t *Type, main *resource, rec *mutation.Record) error {
	if d.noteDoomed(nil); d.Reason != "" || d.goal == plugin.GoalReplace || main.body == nil || !main.resumes(rec) {
		d.Reason = ""
		d.noteMove(rec.WantedRef(), main.ref)
		return d.replace(ctx, t, main)
	}
	d.Action, d.Reason = plugin.ActionCreate, "an interrupted request to create it is sent again"
	return d.newObject(ctx, t, main)
}

func (d *planBuilder) noteSteps(want *resource, steps []step) {
	for _, each := range steps {
		change := plugin.FieldChange{Path: want.pathOf(each.Change), Old: each.Old, New: fields.ToContract(each.effective().New), Drift: each.Drift}
		switch {
		case each.Refuse != "":
			d.Refused = each.Refuse
		case change.Path == namePath && slices.ContainsFunc(d.Fields, func(f plugin.FieldChange) bool { return f.Path == namePath }):
			continue // the move shows it
		case each.linked != nil:
			change.Reason = "a relationship keeps it"
		case each.Met:
			change.Reason = "it is so already"
		case each.update == nil && want.key != mutation.MainKey:
			change.Reason, d.Disruptive = "this part is recreated", d.Disruptive || want.kind.Serves
		case each.update == nil && each.unknown:
			change.Replaces, change.Reason = true, "this release does not know how to change it in place"
		case each.update == nil:
			change.Replaces, change.Reason = true, cmp.Or(each.Because, "GCP cannot change it in place")
		case each.update.Pause != nil:
			change.Reason = each.update.Pause.What + " must be stopped for it"
		case each.Outage != "":
			change.Reason, d.Disruptive = each.Outage, true
		}
		d.LosesProtection = d.LosesProtection || change.Path == want.kind.Guard && change.Old == true
		d.Fields = append(d.Fields, change)
	}
}

func (d *planBuilder) ownParts(ctx context.Context) error {
	for _, part := range d.parts {
		rec := d.memo.Get(part.key)
		var live Object
		if rec.Made() {
			var err error
			if live, err = rec.Of.Read(ctx, d.get, rec.Ref); err != nil {
				return err
			}
		}
		if rec.Made() && rec.Is(live) && rec.WantedRef() == part.ref {
			d.noteSteps(part, part.compare(rec, live))
			continue
		}
		change := plugin.FieldChange{Path: label(part.key), New: fields.ToContract(part.body), Drift: rec.Made() && !rec.Is(live)}
		if rec.InDoubt() && !part.resumes(rec) {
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

func (d *planBuilder) listStaleParts() {
	for _, rec := range d.staleParts() {
		change := plugin.FieldChange{Path: label(rec.Key), Old: rec.Applied.Body}
		if rec.InDoubt() {
			change.Reason = finishedFirst
		}
		d.Fields = append(d.Fields, change)
	}
}
