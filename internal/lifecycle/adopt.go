package lifecycle

import (
	"context"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Adopt returns the records that a subject would have if it had just been
// installed and had found, or for a node of our own made, the live object. For
// a relationship, live is ignored.
func (p *Plugin) Adopt(ctx context.Context, subject *plugin.Subject, live Object) (plugin.Changes, error) {
	s, err := p.newSpec(ctx, subject)
	if err != nil {
		return plugin.Changes{}, err
	}
	s.Config.offline = true
	r := p.newRun(s, nil)
	if subject.Link != nil {
		r.adoptEffects()
	} else if err := r.adoptObject(ctx, live); err != nil {
		return plugin.Changes{}, err
	}
	if err := s.Err(); err != nil {
		return plugin.Changes{}, err
	}
	return r.result()
}

// Rendering is what a node would create.
type Rendering struct {
	// Body includes what relationships add to the insert.
	Body Object
	// Parts are the bodies of its further objects.
	Parts map[gcp.Ref]Object
	// Problem is what would keep it from being installed.
	Problem error
}

// Render describes a subject as an install would, and reads nothing.
func (p *Plugin) Render(ctx context.Context, subject *plugin.Subject) (Rendering, error) {
	s, err := p.newSpec(ctx, subject)
	if err != nil {
		return Rendering{}, err
	}
	t, operation, _ := p.createOperation(subject)
	s.Config.offline = true
	s.use(operation)
	main := s.describe(t.forNode(s))
	rendering := Rendering{Body: main.kind.Rules.Merge(main.body, main.linked), Parts: map[gcp.Ref]Object{}, Problem: s.Err()}
	for _, part := range s.parts {
		rendering.Parts[part.ref] = part.body
	}
	return rendering, nil
}

func (r *Run) adoptObject(ctx context.Context, live Object) error {
	t, operation, _ := r.plugin.createOperation(r.Subject)
	r.use(operation)
	t = t.forNode(r.Spec)
	r.nodeType = t
	main := r.describe(t)
	if r.External() {
		r.memo.Keep(main.record(main.ref, mutation.External))
	} else if main.ref == "" { // it only has entries in other objects
		r.memo.Keep(main.record(main.ref, mutation.Virtual))
	} else {
		rec := r.recordFor(main, main.ref)
		if err := r.sender.NoteParent(ctx, rec); err != nil {
			return err
		}
		if main.displaces { // the original is gone, and its place cannot be left empty
			rec.Displaced = live
		}
		r.memo.Own(rec, live)
	}
	for _, part := range r.parts {
		rec := r.recordFor(part, part.ref)
		found, err := r.sender.Read(ctx, rec)
		if err != nil {
			return err
		}
		if found != nil {
			r.memo.Own(rec, found)
		}
	}
	for _, own := range r.entries {
		rec := r.recordForEntry(own, main.ref)
		rec.State, rec.ID, rec.Added = mutation.Established, t.Ownership.ID(live), !r.External()
		r.memo.Keep(rec)
	}
	r.refresh(live)
	return nil
}

func (r *Run) adoptEffects() {
	for _, operation := range r.Link.Operations {
		mapped, _ := r.plugin.lookUp(operation.Task)
		r.use(operation)
		holder, entry := mapped.effect.Bind(r.Spec)
		_, held := r.end(holder)
		rec := r.entryRecord(mapped.effect.key(), holder, entry)
		rec.State, rec.ID, rec.Added = mutation.Established, held.ID, r.recordOf(r.Self()).Made()
		r.memo.Keep(rec)
	}
}
