package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// newObject plans the making of an object, or the lookup of an external one.
func (d *planBuilder) newObject(ctx context.Context, t *Type, main *resource) error {
	main = d.underOwnName(t, main)
	ref, present := main.ref, d.memo.Main()
	taken, generation := d.Retired, d.Generation
	if d.CreateFirst {
		taken, generation = append(slices.Clone(taken), string(present.Ref)), generation+1
	}
	var live Object
	shown := main.body
	if t.exists(ref) {
		ref = main.unusedRef(generation, taken)
		sure := main.body
		if len(d.Choices) > 0 { // a flag may be a guess, which must not fault a dependent
			sure = maps.Clone(sure)
			maps.DeleteFunc(sure, func(_ string, value any) bool { return value == true || value == false })
		}
		live = t.API.Predict(ref, sure)
	}
	readable := d.get != nil && fields.Known(string(ref)) && len(d.Unknown) == 0
	if !d.Spec.External() && fields.Known(string(ref)) && len(d.Unknown) == 0 {
		d.Claim = string(ref)
	}
	d.Open = main.ref != "" || len(d.entries) > 0
	switch {
	case d.Spec.External() && t.exists(ref):
		if t.Indirect {
			live = nil
		}
		if readable {
			found, err := d.lookUp(ctx, t, ref)
			if err != nil {
				return err
			}
			if found != nil {
				live, d.Open = found, false
			}
		}
	case readable:
		placed := *main
		placed.ref = ref
		for _, want := range append([]*resource{&placed}, d.parts...) {
			if err := d.checkFree(ctx, want); err != nil {
				return err
			}
		}
		d.warnOfCloudify(ctx, t, &placed)
		// This comes last, since its lookups go on after a failure such as refused credentials.
		resolved, err := d.resolve(ctx, d.cloud, &placed)
		if err != nil {
			return err
		}
		shown = t.Rules.Merge(main.body, resolved)
	}
	if parent, collection, _ := ref.Split(); t.ServerNamed && !d.Spec.External() {
		ref = parent.Child(collection, fields.Unknown)
	}
	attributes := d.snapshot(t, ref, live)
	for _, name := range d.generated { // a new object gets new ones
		attributes[name] = fields.Unknown
	}
	maps.DeleteFunc(attributes, func(_ string, value any) bool { return value == nil })
	d.Attributes = fields.ToContract(attributes).(Object)
	if d.Action == plugin.ActionCreate {
		d.listFields(main, shown)
		return d.planEntries(ctx, t, "", live)
	}
	return nil
}

// listFields shows what a new object will be made with.
func (d *planBuilder) listFields(main *resource, body Object) {
	if d.Spec.External() {
		d.Reason = "it exists already"
	}
	if main.ref != "" && !main.kind.NoURL && (!main.kind.ServerNamed || d.Spec.External()) {
		d.Fields = append(d.Fields, plugin.FieldChange{Path: namePath, New: fields.ToContract(plainName(main.ref))})
	}
	for _, name := range fields.Keys(body) {
		d.Fields = append(d.Fields, plugin.FieldChange{Path: name, New: fields.ToContract(body[name])})
	}
	for _, part := range d.parts {
		d.Fields = append(d.Fields, plugin.FieldChange{Path: label(part.key), New: fields.ToContract(part.body)})
	}
	if !d.Gone {
		d.listStaleParts()
	}
}

// lookUp reads an external object, and reports it if it is missing for good.
func (d *planBuilder) lookUp(ctx context.Context, t *Type, ref gcp.Ref) (Object, error) {
	find := d.findOrMakeUp
	if d.dependsOnNew() {
		find = d.findExternal
	}
	live, err := find(ctx, t, d.get, &mutation.Record{Ref: ref})
	// What it depends on may be about to make it, as a network makes its subnets.
	if live == nil && err == nil && !d.dependsOnNew() {
		d.Errorf("use_external_resource", "%s", notThere(ref)+d.suggestStandIns())
	}
	return live, err
}

func (d *planBuilder) dependsOnNew() bool {
	return d.FollowsNew || len(d.Peers(func(link *plugin.Link) bool {
		peer := Peer{&link.Peer}
		return peer.IsNew() && !peer.Enabled("use_external_resource") || peer.Action == plugin.ActionUpdate && link.Peer.Is("cloudify.nodes.Component")
	})) > 0
}

// checkFree finds out whether something that is not ours has an object's name.
func (d *planBuilder) checkFree(ctx context.Context, want *resource) error {
	if want.body == nil || !fields.Known(string(want.ref)) || want.kind.ServerNamed {
		return nil
	}
	live, err := want.kind.Read(ctx, d.get, want.ref)
	// Some APIs answer so for a missing parent too.
	if errors.Is(err, gcp.ErrForbidden) && (want.kind.Hidden || want.ref.Host() != "" && d.dependsOnNew()) {
		return nil
	}
	var left Object
	rec := d.memo.Get(want.key)
	if err == nil && want.kind.Reclaim != nil && (!rec.Made() || d.Gone || rec.Ref != want.ref) && !rec.InDoubt() {
		left, _, err = want.kind.Reclaim(ctx, d.Spec, d.cloud, want.ref)
	}
	switch {
	case err != nil:
		return err
	case left != nil:
		d.addReason(reclaimed)
	case live == nil:
		if !want.kind.Ownership.Marks() {
			d.planner.absences.note(want.ref)
		}
	case want.displaces, rec.InDoubt() && rec.Ref == want.ref:
	case rec.Made() && rec.Ref == want.ref && rec.Is(live) && (!d.Gone || want.key != mutation.MainKey):
		if d.Spec.Keeps() && want.key == mutation.MainKey {
			d.Refused = fmt.Sprintf("its deletion_policy is keep, so %s would stay in the way of its replacement; give it a new name", want.ref)
		}
	case rec != nil && rec.Ref == want.ref && rec.State == mutation.External:
		d.Refused = fmt.Sprintf("%s is external, and turning use_external_resource off does not take it over; "+
			"choose another name, or %s", want.ref, mutation.HowToAdopt(want.ref))
	default:
		d.Clash = want.kind.Clash(want.ref, live, want.body)
	}
	return nil
}
