package lifecycle

import (
	"context"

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
	s.place.offline = true
	r := &Run{Spec: s, plugin: p}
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

func (r *Run) adoptObject(ctx context.Context, live Object) error {
	t, operation, _ := r.plugin.maker(r.Subject)
	r.nodeType = t
	r.use(operation)
	main := r.describe(t)
	if r.External() {
		r.keep(&record{key: mainKey, Standing: external, Ref: main.ref, Nested: t.Nested})
	} else {
		rec := r.recordFor(main, main.ref)
		if err := r.noteParent(ctx, rec, main.kind); err != nil {
			return err
		}
		r.own(rec, live)
	}
	for _, part := range r.parts {
		rec := r.recordFor(part, part.ref)
		found, err := r.read(ctx, rec)
		if err != nil {
			return err
		}
		if found != nil {
			r.own(rec, found)
		}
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
		r.keep(&record{key: mapped.effect.key(), Standing: established, Ref: holder, ID: held.ID, Entry: entry, Added: r.Self().record().made()})
	}
}
