package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// takeover makes the records of one subject from what exists. It only reads.
type takeover struct {
	*Run
	asked    *plugin.Takeover
	original Original
	// was is set if Cloudify installed the node.
	was *Footprint
	// lenient takes the recorded object even if the blueprint no longer describes it, since a deletion must go ahead.
	lenient bool
	kept    []plugin.FieldChange
	// warnings are its own. Those about the blueprint are left to the plan.
	warnings []plugin.Diagnostic
}

// TakeOver implements [plugin.Adopter].
func (p *Plugin) TakeOver(ctx context.Context, asked *plugin.Takeover) (plugin.Taken, error) {
	return p.takeOver(Traced(ctx, asked.Environment), &takeover{asked: asked})
}

func (p *Plugin) takeOver(ctx context.Context, t *takeover) (plugin.Taken, error) {
	s, err := p.newSpec(ctx, &t.asked.Subject)
	if err != nil {
		return plugin.Taken{}, err
	}
	if !s.Config.credentialsKnown() {
		return plugin.Taken{}, errors.New("its credentials come from something that does not exist yet; adopt or install that first")
	}
	if t.Run = p.newRun(s, nil); s.Link != nil {
		err = t.relationship(ctx)
	} else {
		err = t.node(ctx)
	}
	if s.Err() != nil && (err != nil || !t.lenient) { // it is the likely cause of any other error
		mistakes := slices.DeleteFunc(s.Diagnostics, func(d plugin.Diagnostic) bool { return d.Level < plugin.LevelError })
		return plugin.Taken{Changes: plugin.Changes{Secrets: s.secrets}, Diagnostics: mistakes}, nil
	}
	if err != nil {
		return plugin.Taken{}, err
	}
	changes, err := t.result()
	return plugin.Taken{Changes: changes, Diagnostics: t.warnings, Kept: t.kept}, err
}

func (t *takeover) warnf(format string, args ...any) {
	t.warnings = append(t.warnings, plugin.Diagnostic{Level: plugin.LevelWarning, Message: fmt.Sprintf(format, args...)})
}

func (t *takeover) node(ctx context.Context) error {
	nodeType, operation, creates := t.plugin.createOperation(t.Subject)
	if nodeType == nil || !creates && !t.asked.Recorded {
		return nil
	}
	t.use(operation)
	t.nodeType = nodeType.forNode(t.Spec)
	original, isKnown := t.plugin.originals[nodeType.Module]
	if t.original = original; !t.asked.Recorded {
		return t.givenObject(ctx)
	}
	if original.Read != nil {
		t.was = original.Read(fields.FromContract(t.Node.Attributes).(Object))
	} else if isKnown && slices.Contains(t.asked.Done, operation.Key()) {
		t.was = &Footprint{}
	}
	switch t.lenient = t.lenient || !creates; {
	case t.was == nil:
		return nil
	case nodeType.Inherit != nil:
		t.inheritNote()
		return nil
	}
	err := t.recordedObject(ctx)
	if rec := t.memo.Main(); rec != nil {
		rec.Inherited = true
	}
	return err
}

func (t *takeover) inheritNote() {
	note, attributes := t.nodeType.Inherit(t.Spec)
	t.memo.Keep(&mutation.Record{Key: mutation.NoteKey, State: mutation.Virtual, Entry: note})
	t.SetAttributes(attributes)
	t.warnings = slices.DeleteFunc(slices.Clone(t.Diagnostics), func(d plugin.Diagnostic) bool { return d.Level >= plugin.LevelError })
}

// describeExisting reads the blueprint as for an object that is made, which needs no new password and no file.
func (t *takeover) describeExisting() *resource {
	made := mutation.NewRecord(mutation.MainKey, &t.nodeType.Conventions, "")
	made.State = mutation.Owned
	t.memo.Keep(made)
	// What a script left before the object was made counts only if it explains where that is.
	if t.was != nil && t.was.Name != "" && t.nodeType.Locate != nil {
		if usual := t.named("").locate(t.nodeType); refIn(usual, t.was.Name).Siblings() != usual.Siblings() {
			made.Presets = t.Node.Attributes
		}
	}
	return t.describe(t.nodeType)
}

// givenObject takes over the object that the user names.
func (t *takeover) givenObject(ctx context.Context) error {
	present := t.memo.Main()
	switch {
	case t.nodeType.Locate == nil, t.nodeType.Body == nil:
		return nil
	case t.External():
		return errors.New("it is external, and so owns nothing; remove use_external_resource first")
	}
	main := t.describeExisting()
	ref, err := t.place(main, t.asked.Resource)
	if err = cmp.Or(t.Err(), err); err != nil {
		return err
	}
	if present.Made() {
		switch live, err := t.sender.Read(ctx, present); {
		case err != nil:
			return err
		case present.Is(live) && present.Ref == ref:
			t.memo = new(mutation.Memo)
			t.memo.Claim(ref)
			return nil
		case present.Is(live):
			return fmt.Errorf("it owns %s; release that first with `provision forget %s`", present.Ref, t.Node.ID)
		}
	}
	return t.ownAll(ctx, main, ref)
}

// recordedObject takes over the object that Cloudify recorded.
func (t *takeover) recordedObject(ctx context.Context) error {
	if t.nodeType.UsesExisting && !t.External() {
		t.found = true
		t.warnf("Cloudify's record does not say whether it made %s or found it, so that is used and never deleted; `provision adopt` takes it over", t.was.Name)
	}
	main := t.describeExisting()
	if err := t.Err(); err != nil && !t.lenient {
		return err
	}
	if t.External() {
		return t.recordedExternal(ctx, main)
	}
	ref := main.ref
	if t.was.Name != "" && !t.nodeType.Virtual {
		var err error
		if ref, err = t.place(main, t.was.Name); err != nil {
			return err
		}
	}
	if !fields.Known(string(ref)) {
		return errUnplaced
	}
	return t.ownAll(ctx, main, ref)
}

func (t *takeover) recordedExternal(ctx context.Context, main *resource) error {
	rec := main.record(main.ref, mutation.External)
	var live Object
	if t.nodeType.exists(main.ref) {
		if used := t.nodeType.API.Ref(t.was.Snapshot); t.nodeType.Indirect && used != "" {
			t.memo.Keep(&mutation.Record{Key: mutation.MainKey, Ref: used, Wanted: main.ref})
		}
		client, err := t.Client()
		if err != nil {
			return err
		}
		if live, err = t.findExternal(ctx, t.nodeType, client.Get, rec); err != nil {
			return err
		}
		if live == nil && !t.lenient {
			return errors.New(notThere(main.ref))
		}
	}
	t.memo.Keep(rec)
	t.refresh(live)
	return t.ownEntries(ctx, rec)
}

// ownAll records the node's object at a ref, with its parts and entries.
func (t *takeover) ownAll(ctx context.Context, main *resource, ref gcp.Ref) (err error) {
	var standsFor gcp.Ref
	if made := t.memo.Main(); ref != main.ref && !t.nodeType.ServerNamed {
		standsFor, made.StandsFor, made.Ref = main.ref, main.ref, ref
		main = t.describeAgain(t.nodeType)
	}
	var live Object
	if t.nodeType.Virtual || ref == "" {
		t.memo.Keep(main.record(ref, mutation.Virtual))
	} else if live, err = t.own(ctx, main, ref, t.was); err != nil {
		return err
	} else if live == nil && t.was == nil {
		return fmt.Errorf("%s does not exist; check the name, and the node's project and location", ref)
	} else if t.memo.Main().StandsFor = standsFor; live == nil {
		return nil
	}
	parts, err := t.ownParts(ctx)
	if err != nil {
		return err
	}
	if t.nodeType.Virtual && len(parts) > 0 {
		t.memo.Claim(ref)
	} else if t.nodeType.Virtual && t.was == nil {
		return fmt.Errorf("nothing of %s exists; check the name, and the node's project", ref.Name())
	}
	if t.refresh(live); t.original.PartsIn != "" {
		t.SetAttributes(Object{t.original.PartsIn: parts})
	}
	return t.ownEntries(ctx, t.memo.Main())
}

// own records one object, and returns it. It returns nil if that is gone, which is recorded if Cloudify had it.
func (t *takeover) own(ctx context.Context, want *resource, ref gcp.Ref, was *Footprint) (Object, error) {
	rec := t.recordFor(want, ref)
	if err := t.sender.NoteParent(ctx, rec); err != nil {
		return nil, err
	}
	t.Public(string(ref))
	live, err := t.sender.Read(ctx, rec)
	if err == nil && live != nil && was != nil {
		if err = t.original.checkRecorded(want, ref, was, live); t.lenient && errors.Is(err, errNotCloudifys) {
			live, err = nil, nil
		}
	}
	switch {
	case err != nil, live == nil && was == nil:
		return nil, err
	case live == nil:
		t.warnf("%s, which Cloudify recorded, no longer exists", ref)
		rec.State = mutation.Deleted
		t.memo.Keep(rec)
		return nil, nil
	}
	if want.displaces { // the one that came with the parent is gone, and its place cannot be left empty
		rec.Displaced = live
	}
	if t.memo.Own(rec, live); want.body == nil || t.Err() != nil {
		return live, nil
	}
	cloud, err := t.Cloud()
	if err == nil {
		err = t.adjust(ctx, cloud, want, live)
	}
	rec.Applied = t.reconcile(want, rec.Of.Ownership.Unmark(live), was)
	return live, err
}

// ownParts returns the parts that exist.
func (t *takeover) ownParts(ctx context.Context) (objects []any, _ error) {
	parts, recorded := t.parts, make([]*Footprint, len(t.parts))
	if t.was != nil {
		parts, recorded = t.matchParts()
	}
	for i, part := range parts {
		ref, was := part.ref, recorded[i]
		if was != nil {
			ref = refIn(part.ref, was.Name)
		} else if t.was != nil {
			continue
		}
		live, err := t.own(ctx, part, ref, was)
		if err != nil {
			return nil, err
		} else if live == nil {
			continue
		}
		if objects = append(objects, live); was != nil && ref != part.ref {
			t.keep(label(part.key)+"."+namePath, ref.Name(), part.ref.Name(), "Cloudify named it so")
		}
	}
	return objects, nil
}

// matchParts pairs the node's parts with those that Cloudify recorded, whose order may be another.
// Those left over become parts that the blueprint lacks.
func (t *takeover) matchParts() (parts []*resource, recorded []*Footprint) {
	parts, recorded = slices.Clone(t.parts), make([]*Footprint, len(t.parts))
	spare := slices.Clone(t.was.Parts)
	for _, exactly := range []bool{true, false} {
		for i, part := range parts {
			at := slices.IndexFunc(spare, func(was *Footprint) bool {
				return !exactly || len(part.kind.Rules.Diff(part.body, fields.Applied{Body: part.body}, was.Snapshot)) == 0
			})
			if recorded[i] == nil && at >= 0 {
				recorded[i] = spare[at]
				spare = slices.Delete(spare, at, at+1)
			}
		}
	}
	for _, was := range spare {
		ref := gcp.ParseRef(was.Name)
		parts = append(parts, &resource{key: mutation.PartPrefix + ref.Name(), kind: &t.nodeType.Kind, ref: ref})
	}
	return parts, append(recorded, spare...)
}

// ownEntries records those of the node's entries that are there. An install adds the others.
func (t *takeover) ownEntries(ctx context.Context, main *mutation.Record) error {
	for _, own := range t.entries {
		rec := t.recordForEntry(own, main.Ref)
		holds, err := t.holds(ctx, t.nodeType.Entry, rec)
		if holds && rec.Ref != main.Ref {
			if err = t.sender.NoteParent(ctx, rec); errors.Is(err, gcp.ErrForbidden) { // a role may allow the change alone
				err = nil
			}
		}
		if err != nil {
			return err
		}
		if holds {
			// A grant on something else may be older than the object, unless Cloudify recorded it as the node's.
			rec.State, rec.Added = mutation.Established, !t.External() && (t.was != nil || !t.nodeType.Entry.Shared || parentOf(rec.Ref) == main.Ref)
			t.memo.Keep(rec)
		}
	}
	return nil
}

// holds reports whether a record's entry is in its holder, whose id it notes.
func (t *takeover) holds(ctx context.Context, e *Effect, rec *mutation.Record) (bool, error) {
	if !fields.Known(string(rec.Ref)) || !fields.Known(rec.Entry) {
		return false, nil
	}
	live, err := t.sender.Read(ctx, rec)
	if err != nil || live == nil || !rec.Is(live) {
		return false, err
	}
	if rec.ID = rec.Of.Ownership.ID(live); e.Members != nil {
		return e.isMember(ctx, t.Run, rec)
	}
	return e.Holds(live, rec.Entry), nil
}

// relationship records the effects that are there.
func (t *takeover) relationship(ctx context.Context) error {
	for _, operation := range t.Link.Operations {
		mapped, _ := t.plugin.lookUp(operation.Task)
		if mapped.effect == nil || !mapped.makes || operation.Phase != plugin.PhaseInstall {
			continue
		}
		t.use(operation)
		holder, entry := mapped.effect.Bind(t.Spec)
		if err := t.Err(); err != nil {
			return err
		}
		if entry == nil || !fields.Known(entry) {
			continue
		}
		rec := t.entryRecord(mapped.effect.key(), holder, entry)
		end, _ := t.end(holder)
		if rec.ID = idOf(end, rec); holder == "" {
			t.SetAttributes(mapped.effect.Attributes(t.Self(), nil, entry))
		} else if holds, err := t.holds(ctx, mapped.effect, rec); err != nil {
			return err
		} else if holds {
			mapped.effect.publish(t.Run, rec, nil, entry)
		} else {
			continue
		}
		rec.State, rec.Added = mutation.Established, holder != "" && (t.asked.Recorded || t.recordOf(t.Self()).Made())
		t.memo.Keep(rec)
	}
	return nil
}
