package lifecycle

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

func (d *planBuilder) listRemovals(t *Type, records []*mutation.Record) {
	for _, rec := range records {
		change := plugin.FieldChange{Path: t.Entry.Field, Old: shown(rec.Entry)}
		if t.Entry.Remove == nil || t.Entry.Shared && !rec.Added {
			change.Reason = "it is released, and stays as it is"
		} else if t.Entry.Outage != "" && rec.Added {
			change.Reason, d.Disruptive = t.Entry.Outage, true
		}
		d.Fields = append(d.Fields, change)
	}
}

// planEntries lists the entries that the node will lose and gain. own is "" for a new object.
func (d *planBuilder) planEntries(ctx context.Context, t *Type, own gcp.Ref, live Object) (err error) {
	stale, overwritten := d.staleEntries(), map[gcp.Ref]any{}
	for _, rec := range stale {
		if d.overwrites(t.Entry, rec) {
			overwritten[rec.Ref] = shown(rec.Entry)
		} else {
			d.listRemovals(t, []*mutation.Record{rec})
		}
	}
	if len(d.entries) > 0 && t.Entry.Members != nil && own != "" {
		if live, err = d.members(ctx, t.Entry, own); err != nil {
			return err
		}
	}
	for _, wanted := range d.entries {
		rec, holder := d.memo.Get(wanted.key), live
		recorded := rec != nil && rec.State == mutation.Established && !slices.Contains(stale, rec)
		if wanted.holder != "" {
			if holder, err = d.readHolder(ctx, t.Entry, wanted.holder, recorded); err != nil {
				return err
			}
		}
		change := plugin.FieldChange{Path: t.Entry.Field, Old: overwritten[wanted.holder], New: fields.ToContract(shown(wanted.entry)), Drift: recorded}
		if t.Entry.Note != nil {
			change.Reason = t.Entry.Note(d.Spec, holder, wanted.entry)
		}
		if t.Entry.Outage != "" && holder != nil && !t.Entry.Holds(holder, wanted.entry) {
			change.Reason, d.Disruptive = strings.TrimPrefix(change.Reason+"; "+t.Entry.Outage, "; "), true
		}
		if !recorded || !t.Entry.Holds(holder, wanted.entry) {
			d.Fields = append(d.Fields, change)
		}
	}
	return nil
}

// readHolder returns nil for a holder that is missing, or cannot be read yet.
func (d *planBuilder) readHolder(ctx context.Context, e *Effect, holder gcp.Ref, recorded bool) (Object, error) {
	if d.get == nil || !fields.Known(string(holder)) {
		return nil, nil
	}
	live, err := e.conventionsOf(d.Spec, holder).Read(ctx, d.get, holder)
	if errors.Is(err, gcp.ErrForbidden) && !recorded { // so some APIs answer for what the run is yet to make
		return nil, nil
	}
	return live, err
}

// shareEntries tells the other nodes which entries this one has added, and which it keeps.
func (d *planBuilder) shareEntries() {
	stale := d.staleEntries()
	for _, rec := range d.recordedEntries() {
		d.outlook.share(rec.Key, rec.Added)
		d.outlook.want(rec.Key, d.Node.ID, rec.State == mutation.Established && d.Action != plugin.ActionReplace && !slices.Contains(stale, rec))
	}
}
