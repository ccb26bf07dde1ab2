package lifecycle

import (
	"maps"
	"slices"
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
}

// label is how a part's paths start in a plan.
func label(key string) string {
	if name, isPart := strings.CutPrefix(key, partPrefix); isPart {
		return name
	}
	return ""
}

// Part adds a further object to the node. Parts are made after the node's own
// object and deleted before it, and come and go in an update. The body is as
// [Type.Body] returns it, and settings names the input to merge over it, if any.
func (s *Spec) Part(name string, kind *Kind, ref gcp.Ref, body any, settings string) {
	s.parts = append(s.parts, &resource{key: partPrefix + name, kind: kind, ref: ref, body: s.compose(body, kind, settings)})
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
	s.deletionPolicy()
	s.Bool("use_external_resource", false)
	if t.Locate != nil {
		main.ref = s.locate(t)
	}
	if s.External() || t.Body == nil {
		return main
	}
	if typed := t.Body(s, main.ref); typed != nil {
		main.body = s.compose(typed, main.kind, "additional_settings")
	}
	return main
}

// The deletion policies.
const (
	policyDelete  = "delete"
	policyKeep    = "keep"
	policyProtect = "protect"
)

func (s *Spec) deletionPolicy() string {
	return s.Choice("deletion_policy", policyDelete, policyKeep, policyProtect)
}

// Keeps reports whether the node's object is to outlast the node.
func (s *Spec) Keeps() bool {
	return strings.EqualFold(s.Self().Property("deletion_policy"), policyKeep)
}

// step is a change, and what can be done about it.
type step struct {
	fields.Change
	update *Update // nil if it takes a replacement
	refuse string
}

// compare finds what stands between an object of ours and its description.
func (want *resource) compare(rec *record, live Object, ignored []string) []step {
	var steps []step
	for _, change := range fields.Diff(want.body, rec.Applied, withoutMark(live)) {
		if fields.Under(change.Path.String(), ignored...) {
			continue
		}
		next := step{Change: change}
		var verdict Verdict
		if at := slices.IndexFunc(want.kind.Updates, func(u Update) bool { return u.takes(change.Path.Pattern()) }); at >= 0 {
			if next.update = &want.kind.Updates[at]; next.update.Judge != nil && !change.Met {
				verdict = next.update.Judge(change, live)
			}
		}
		if verdict.Replace {
			next.update = nil
		}
		// What cannot change in place cannot drift either: that is the server's respelling.
		harmless := change.Drift || change.Met || change.New == nil && fields.IsZero(change.Old)
		if next.refuse = verdict.Refuse; !verdict.Ignore && (next.update != nil || !harmless) {
			steps = append(steps, next)
		}
	}
	return steps
}

func changesOf(steps []step) []fields.Change {
	changes := make([]fields.Change, len(steps))
	for i, each := range steps {
		changes[i] = each.Change
	}
	return changes
}

// The mark in a description proves that an object came from one of our inserts.
const markStart, markEnd = " [provision ", "]"

// DefaultDescription is that of an object whose blueprint gives none.
const DefaultDescription = "Cloudify generated"

func marked(description, nonce string) string {
	if description == "" {
		description = DefaultDescription
	}
	return description + markStart + nonce + markEnd
}

// Unmarked returns a description as its author wrote it.
func Unmarked(description string) string {
	if at := strings.LastIndex(description, markStart); at >= 0 && strings.HasSuffix(description, markEnd) {
		return description[:at]
	}
	return description
}

func withoutMark(live Object) Object {
	if description := fields.String(live, "description"); description != "" {
		live = maps.Clone(live)
		live["description"] = Unmarked(description)
	}
	return live
}
