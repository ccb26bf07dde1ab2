package lifecycle

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

const (
	mainKey    = "object"
	partPrefix = "part:"
)

// resource is an object as the blueprint wants it.
type resource struct {
	key  string // in the memo
	kind *Kind
	ref  gcp.Ref
	body Object // nil if the object is external or virtual
	// linked is what relationships put into the object. It rides on the insert.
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
		body = fields.Merge(body, overlay.Fields)
	}
	if given := s.Map(settings); len(given) > 0 {
		body = fields.Merge(body, s.Conform(settings, given, overlay.Struct))
	}
	if !kind.Keyed { // the name is the ref's, so that a generation's suffix is no difference
		delete(body, "name")
	}
	if overlay.Finish != nil {
		overlay.Finish(body)
	}
	s.checkLabels(body)
	s.hideRespelt(body)
	return body
}

// Conform respells fields from an input as the API's struct has them.
func (s *Spec) Conform(input string, given Object, model any) Object {
	conformed, problems := fields.Conform(given, model)
	for _, problem := range problems {
		report := s.Warnf
		if problem.Fatal {
			report = s.Errorf
		}
		report(input+"."+strings.Join(problem.Path, "."), "%s: %s", input, problem.Message)
	}
	return conformed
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
	main := &resource{key: mainKey, kind: &t.Kind}
	s.checkConfig()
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
		main.body = s.compose(typed, main.kind, "additional_settings")
	}
	main.linked, main.displaces = s.folded, s.displaces
	return main
}
