package lifecycle

import (
	"cmp"
	"context"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Outline is what a subject's description touches, for those who judge it without planning it.
// The spec's problems are left unread, since a plan reports them.
type Outline struct {
	*Spec
	Access gcp.Access
	// Module is that of the node's type. Named are the other modules that its operations map to.
	Module  string
	Named   []string
	Objects []OutlineObject
	Entries []OutlineEntry
}

// OutlineObject is a node's own object, or one of its parts.
type OutlineObject struct {
	Ref gcp.Ref
	Of  *mutation.Conventions
	// Part is how the paths of its fields start in a plan, or "".
	Part string
	// Body includes what relationships put into an insert. Applied is nil unless the deployment has made the object.
	Body, Applied Object
	// Awaited says that what the node depends on may be about to make it.
	Awaited bool
}

// OutlineEntry is what a node or a relationship puts into a holder.
type OutlineEntry struct {
	// By is the node's module, or the relationship's task.
	By     string
	Holder gcp.Ref
	Of     *mutation.Conventions
	Entry  Object
}

// Outline reads a subject's description, and calls no API.
func (p *Plugin) Outline(ctx context.Context, subject *plugin.Subject) (*Outline, error) {
	s, err := p.newSpec(ctx, subject)
	if err != nil {
		return nil, err
	}
	s.planning = true
	o := &Outline{Spec: s, Access: s.Config.access()}
	t, create, found := p.createOperation(subject)
	for _, operation := range subject.OwnOperations() {
		switch mapped, _ := p.lookUp(operation.Task); {
		case mapped.effect != nil && mapped.makes:
			s.use(operation)
			if holder, entry := mapped.effect.Bind(s); holder != "" {
				o.Entries = append(o.Entries, OutlineEntry{strings.TrimPrefix(operation.Task, TaskPrefix), holder, mapped.effect.conventionsOf(s, holder), entry})
			}
		case mapped.nodeType != nil && (mapped.nodeType != t || !found):
			o.Named = append(o.Named, mapped.nodeType.Module)
		}
	}
	if found {
		s.use(create)
		o.addNode(t.forNode(s))
	}
	return o, nil
}

func (o *Outline) addNode(t *Type) {
	if o.Module = t.Module; t.Propose != nil {
		return
	}
	main := o.describe(t)
	for _, want := range append([]*resource{main}, o.parts...) {
		if want == main && !t.exists(main.ref) {
			continue
		}
		object := OutlineObject{
			Ref: want.ref, Of: &want.kind.Conventions, Part: label(want.key), Body: want.kind.Rules.Merge(want.body, want.linked),
			Awaited: (&planBuilder{Spec: o.Spec}).dependsOnNew(),
		}
		if rec := o.memo.Get(want.key); rec.Made() {
			object.Applied = rec.Applied.Body
		}
		o.Objects = append(o.Objects, object)
	}
	for _, own := range o.entries {
		holder := cmp.Or(own.holder, main.ref)
		o.Entries = append(o.Entries, OutlineEntry{t.Module, holder, t.Entry.conventionsOf(o.Spec, holder), own.entry})
	}
}

// Read returns an object as the subject's account sees it, or nil if there is none.
func (o *Outline) Read(ctx context.Context, of *mutation.Conventions, ref gcp.Ref) (Object, error) {
	client, err := o.Config.client()
	if err != nil {
		return nil, err
	}
	return of.Read(ctx, client.Get, ref)
}

// CanRead is false while the account to sign in as is not known.
func (o *Outline) CanRead() bool { return o.Config.credentialsKnown() }
