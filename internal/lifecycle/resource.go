package lifecycle

import (
	"slices"
	"strconv"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// resource is an object as the blueprint wants it.
type resource struct {
	key  string // in the memo
	kind *Kind
	ref  gcp.Ref
	body Object // nil if the object is external or virtual
	// linked is what relationships put into the object. It is sent with the insert.
	linked Object
	schema fields.Schema
	// ignored paths are left out of updates, and under closed ones nothing may be added.
	ignored, closed []string
	// displaces says that the object takes the place of one that came with its parent.
	displaces bool
	// whole says that the plan was to create it, and so covers any change.
	whole bool
}

// compose gives a resource the body that [Type.Body] returns, as JSON, with settings merged over it.
func (s *Spec) compose(want *resource, typed any, settings string) *resource {
	kind := want.kind
	overlay, isOverlay := typed.(Overlay)
	if !isOverlay {
		overlay.Struct = typed
	}
	want.schema = fields.SchemaOf(overlay.Struct)
	body, err := fields.Convert[Object](overlay.Struct)
	if err != nil {
		s.Errorf("", "the description cannot be encoded: %v", err)
	}
	if len(overlay.Fields) > 0 {
		body = kind.Rules.Merge(body, overlay.Fields)
	}
	if given := s.Map(settings); len(given) > 0 {
		body = kind.Rules.Merge(body, s.Conform(settings, given, overlay.Struct))
		s.warnOfOutputs(want, settings, given)
	}
	if overlay.Finish != nil {
		overlay.Finish(body)
	}
	kind.API.Check(s.Reader, body)
	s.hideRespelt(body)
	want.body, want.closed = body, kind.Closed
	return want
}

// Overlay is a body that needs more than its struct can say.
type Overlay struct {
	// Struct may be a [fields.Schema] with no exported fields, for a body that has no struct.
	Struct any
	// Fields are merged over the struct, and under additional_settings.
	Fields Object
	// Finish, if set, may check and edit the result.
	Finish func(body Object)
}

// describe reads the whole of a node's blueprint. Problems are left in the spec.
func (s *Spec) describe(t *Type) *resource {
	main := &resource{key: mutation.MainKey, kind: &t.Kind}
	s.Config.check()
	s.deletionPolicy()
	s.Bool("use_external_resource", false)
	if t.Locate != nil {
		main.ref = s.locate(t)
	}
	if s.External() && t.Use != nil {
		t.Use(s)
	}
	if s.External() || t.Body == nil {
		return main
	}
	if typed := t.Body(s, main.ref); typed != nil {
		s.compose(main, typed, settingsInput)
	}
	for _, effect := range s.linked {
		main.linked = t.Rules.Merge(main.linked, effect)
	}
	main.displaces, main.ignored, main.closed = s.displaces, s.ignored, slices.Concat(main.closed, s.closed)
	s.readIgnored(append([]*resource{main}, s.parts...))
	return main
}

// unusedRef returns where a new object goes: where it is wanted, unless an
// earlier generation is still there. One that was only renamed is claimed again, and the engine brings it back.
func (want *resource) unusedRef(generation int, taken []string) gcp.Ref {
	if slices.Contains(taken, string(want.ref)) && !want.kind.RenameFirst {
		return want.kind.API.Suffixed(want.ref, "-g"+strconv.Itoa(generation+1))
	}
	return want.ref
}

// record starts the record of the object, at a ref.
func (want *resource) record(ref gcp.Ref, state mutation.OwnershipState) *mutation.Record {
	rec := mutation.NewRecord(want.key, &want.kind.Conventions, ref)
	rec.State = state
	return rec
}
