package lifecycle

import (
	"context"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

func (d *planBuilder) relationship(ctx context.Context) error {
	if d.goal == plugin.GoalDelete {
		d.Action = plugin.ActionDelete
		return nil
	}
	for _, operation := range d.Link.Operations {
		mapped, _ := d.planner.lookUp(operation.Task)
		if mapped.effect == nil || !mapped.makes {
			continue
		}
		d.use(operation)
		holder, entry := mapped.effect.Bind(d.Spec)
		if entry == nil || operation.Phase != plugin.PhaseInstall || d.Err() != nil {
			continue
		}
		action, err := d.effect(ctx, mapped.effect, holder, entry)
		if err != nil {
			return err
		}
		if d.Action = max(d.Action, action); action != plugin.ActionNone {
			d.Operations = append(d.Operations, operation.Key())
			d.predict(mapped.effect, holder, entry)
		}
	}
	return nil
}

func (d *planBuilder) effect(ctx context.Context, e *Effect, holder gcp.Ref, entry Object) (plugin.Action, error) {
	rec := d.memo.Get(e.key())
	change := plugin.FieldChange{Path: e.Field, New: fields.ToContract(shown(entry))}
	action := plugin.ActionUpdate
	switch {
	case rec == nil || d.goal == plugin.GoalReplace:
		action = plugin.ActionCreate
		if end, _ := d.end(holder); e.Displaces != nil && end.Node != nil && e.Displaces(end.Attributes) != nil && !e.Holds(end.Attributes, entry) {
			d.Reason = "it takes the place of the present " + e.Field
		}
	case rec.Ref != holder || !rec.Of.Rules.Same(rec.Entry, entry):
		if change.Old = shown(rec.Entry); holder != "" {
			action = plugin.ActionReplace
		}
	case rec.State == "":
		action = plugin.ActionCreate
	case holder == "":
		return plugin.ActionNone, nil
	default:
		if intact, err := d.intact(ctx, e, rec); intact || err != nil {
			return plugin.ActionNone, err
		}
		change.Drift = true
	}
	d.Fields = append(d.Fields, change)
	return action, nil
}

// shown spares a plan's reader the wrapping of an entry that is one value.
func shown(entry Object) any {
	if names := fields.Keys(entry); len(names) == 1 {
		return entry[names[0]]
	}
	return entry
}

func (d *planBuilder) intact(ctx context.Context, e *Effect, rec *mutation.Record) (bool, error) {
	if d.connect(); d.get == nil {
		return true, nil
	}
	get := d.get
	if e.Members != nil {
		get = func(ctx context.Context, ref gcp.Ref) (Object, error) { return d.members(ctx, e, ref) }
	}
	live, err := get(ctx, rec.Ref)
	return live != nil && e.Holds(live, rec.Entry), err
}

func (d *planBuilder) members(ctx context.Context, e *Effect, holder gcp.Ref) (Object, error) {
	return d.planner.cache.once(cacheKey{d.client, string(holder) + "#members"}, func() (Object, error) { return e.Members(ctx, d.client, holder) })
}

// predict plans the runtime properties that an effect will change.
func (d *planBuilder) predict(e *Effect, holder gcp.Ref, entry Object) {
	if holder == "" {
		d.Attributes = changedAttributes(&d.Node, e.Attributes(d.Self(), nil, entry), d.catalog("", ""))
		return
	}
	end, _ := d.end(holder)
	if e.Predict == nil || end.Node == nil || end.Open { // an open end promises nothing anyway
		return
	}
	next := fields.Clone(fields.FromContract(end.Attributes).(Object))
	e.Predict(next, entry)
	d.Attributes, d.TargetAttributes = e.attributes(d.Spec, holder, next, entry)
}
