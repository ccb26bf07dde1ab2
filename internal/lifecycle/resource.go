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
	// displaces says that the object takes the place of one that came with its parent.
	displaces bool
}

// compose turns what [Type.Body] returns into JSON, with settings merged over it.
func (s *Spec) compose(typed any, kind *Kind, settings string) Object {
	overlay, isOverlay := typed.(Overlay)
	if !isOverlay {
		overlay.Struct = typed
	}
	body, err := fields.Convert[Object](overlay.Struct)
	if err != nil {
		s.Errorf("", "the description cannot be encoded: %v", err)
	}
	if len(overlay.Fields) > 0 {
		body = kind.Rules.Merge(body, overlay.Fields)
	}
	if given := s.Map(settings); len(given) > 0 {
		body = kind.Rules.Merge(body, s.Conform(settings, given, overlay.Struct))
	}
	if overlay.Finish != nil {
		overlay.Finish(body)
	}
	kind.API.Check(s.Reader, body)
	s.hideRespelt(body)
	return body
}

// Overlay is a body that needs more than its struct can say.
type Overlay struct {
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
		main.body = s.compose(typed, main.kind, settingsInput)
	}
	for _, effect := range s.linked {
		main.linked = t.Rules.Merge(main.linked, effect)
	}
	main.displaces = s.displaces
	return main
}

// unusedRef returns where a new object goes: where it is wanted, unless an
// earlier generation is still there.
func (want *resource) unusedRef(generation int, taken []string) gcp.Ref {
	if slices.Contains(taken, string(want.ref)) {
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
