package lifecycle

import (
	"maps"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Spec is a subject as its blueprint describes it. Reading it never fails:
// problems are gathered, so that all of them are reported at once.
type Spec struct {
	*plugin.Subject
	// Reader reads the node's properties, under one operation's inputs.
	inputs.Reader
	Config *GCPConfig

	memo     *mutation.Memo
	catalog  mutation.Catalog
	outlook  *outlook
	planning bool
	// found is set for a node that uses an existing object, by [Type.UsesExisting].
	found bool

	public, secrets []string
	extras
}

// extras are what [Type.Body] has said besides the body.
type extras struct {
	parts      []*resource
	linked     []Object
	displaces  bool
	entries    []ownEntry
	ignored    []string
	closed     []string
	accounted  []string
	locks      []string
	needed     []string
	neededRefs []gcp.Ref
	generated  []string
	presets    Object
	attributes Object
}

// use lays an operation's inputs over the node's properties. An input that the
// schema lacks, as an older one may, is thus read from the property.
func (s *Spec) use(operation plugin.Operation) {
	values := Object{}
	if s.Link == nil {
		maps.Copy(values, s.Node.Properties)
	}
	for name, value := range operation.Inputs {
		if value != nil {
			values[name] = value
		}
	}
	s.Values = fields.FromContract(values).(Object)
}

// startReading gives the spec an empty log, and nothing besides a body.
func (s *Spec) startReading() {
	s.Reader, s.extras = inputs.New(s.Values), extras{presets: Object{}, attributes: Object{}}
	s.Skip = s.mayNotApply
}

// Note returns what a type has recorded about things outside the APIs' objects, or nil.
func (s *Spec) Note() Object {
	if rec := s.memo.Get(mutation.NoteKey); rec != nil {
		return rec.Entry
	}
	return nil
}

// parents checks records against the parents that they name.
func (s *Spec) parents() mutation.Parents {
	return mutation.Parents{Catalog: s.catalog, Related: func(ref gcp.Ref) string {
		of := s.catalog("", ref)
		for _, link := range s.Links {
			if of.API.Ref(link.Peer.Attributes) == ref {
				return of.Ownership.ID(link.Peer.Attributes)
			}
		}
		return ""
	}}
}

// Made reports whether the node has an object that the deployment made.
func (s *Spec) Made() bool { return s.memo.Main().Made() }

// Planning reports whether the spec is read for a plan or a validation.
func (s *Spec) Planning() bool { return s.planning }

// Offline reports whether the spec is read without the deployment's state.
func (s *Spec) Offline() bool { return s.Config.offline }

// Publish sets a runtime property once the object is as described.
func (s *Spec) Publish(name string, value any) { s.attributes[name] = value }

// AddToInsert adds the effect of a relationship to the insert, which saves a call. It
// stays the relationship's, and is no part of the object's own description.
func (s *Spec) AddToInsert(effect Object) { s.linked = append(s.linked, effect) }

// Displace lets the object take the place of one that the server made with its
// parent, which must be ours. [Kind.Swap] exchanges the two, and puts that one back.
func (s *Spec) Displace() { s.displaces = true }

// Ignore leaves a path out of updates, because something else is in charge of it.
func (s *Spec) Ignore(path string) { s.ignored = append(s.ignored, path) }

// Close makes drift of anything under those paths that the blueprint does not ask for.
func (s *Spec) Close(paths ...string) { s.closed = append(s.closed, paths...) }

// Account keeps a strict plan from listing an entry that another node's relationship adds.
func (s *Spec) Account(path string) { s.accounted = append(s.accounted, path) }

// Need says that the object keeps a related node's from being deleted, though no field refers to that.
func (s *Spec) Need(peer Peer) { s.needed = append(s.needed, peer.Name) }

// NeedRef says that the node must be replaced along with an object, though no field refers to that.
func (s *Spec) NeedRef(ref gcp.Ref) { s.neededRefs = append(s.neededRefs, ref) }

// Recorded returns the ref of the object that the deployment made, and the body last applied to it.
func (s *Spec) Recorded() (gcp.Ref, Object) {
	if rec := s.memo.Main(); rec.Made() {
		return rec.WantedRef(), rec.Applied.Body
	}
	return "", nil
}

// RecordedKind returns the name of the conventions by which that object was made.
func (s *Spec) RecordedKind() string {
	if rec := s.memo.Main(); rec.Made() {
		return rec.Kind
	}
	return ""
}

// Exclude keeps the object from being made or deleted at the same time as any
// other that names one of the same things.
func (s *Spec) Exclude(things ...string) { s.locks = append(s.locks, things...) }

// Preset returns a runtime property as a script left it before the object was
// made. The object's snapshot may since have overwritten it.
func (s *Spec) Preset(name string) string {
	value := s.Node.Attributes[name]
	if main := s.memo.Main(); main != nil {
		value = main.Presets[name]
	}
	if value != nil {
		s.presets[name] = value
	}
	return fields.Text(value)
}

// Public marks a text as the name of a place, which needs no hiding.
func (s *Spec) Public(text string) string {
	if text != "" && fields.Known(text) {
		s.public = append(s.public, text)
	}
	return text
}
