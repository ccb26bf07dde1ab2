package lifecycle

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Spec is a subject as its blueprint describes it. Reading it never fails:
// problems are gathered, so that all of them are reported at once.
type Spec struct {
	*plugin.Subject
	values Object // properties, under one operation's inputs
	place  place
	// records are the subject's memo, by key.
	records  map[string]*record
	planning bool
	// nodeDefaults are the parts of the location that the node took from elsewhere than the blueprint.
	nodeDefaults plugin.Values

	diagnostics     []plugin.Diagnostic
	public, secrets []string
	// vague are the inputs whose being unknown hides the very shape of the body.
	vague []string
	// choices are the options of those among them that have only a few, and
	// assumed is the option to try for one.
	choices map[string][]string
	assumed map[string]string
	extras
}

// extras are what [Type.Body] has said besides the body.
type extras struct {
	parts      []*resource
	folded     Object
	displaces  bool
	entries    []ownEntry
	ignored    []string
	locks      []string
	presets    Object
	attributes Object
}

// use lays an operation's inputs over the node's properties. An input that the
// schema lacks, as an older one may, is thus read from the property.
func (s *Spec) use(operation plugin.Operation) {
	s.values = Object{}
	if s.Link == nil {
		maps.Copy(s.values, s.Node.Properties)
	}
	for name, value := range operation.Inputs {
		if value != nil {
			s.values[name] = value
		}
	}
	s.values = fields.FromContract(s.values).(Object)
}

// Errorf reports a problem with an input, named by a dotted path, or with the
// subject as a whole. A problem with a value that is not yet known is dropped.
func (s *Spec) Errorf(input, format string, args ...any) {
	s.report(plugin.LevelError, input, format, args)
}

// Warnf is [Spec.Errorf] for a warning.
func (s *Spec) Warnf(input, format string, args ...any) {
	s.report(plugin.LevelWarning, input, format, args)
}

func (s *Spec) report(level plugin.Level, input, format string, args []any) {
	message := fmt.Sprintf(format, args...)
	if s.reported(message) || s.mayNotApply(level, input) || !fields.Known(fmt.Sprint(args...)) || !fields.Known(s.String(input)) {
		return
	}
	diagnostic := plugin.Diagnostic{Level: level, Message: message}
	if input != "" {
		diagnostic.Path = strings.Split(input, ".")
	}
	s.diagnostics = append(s.diagnostics, diagnostic)
}

func (s *Spec) reported(message string) bool {
	return slices.ContainsFunc(s.diagnostics, func(d plugin.Diagnostic) bool { return d.Message == message })
}

// Err returns the errors reported so far, as one.
func (s *Spec) Err() error {
	var messages []string
	for _, diagnostic := range s.diagnostics {
		if diagnostic.Level == plugin.LevelError {
			messages = append(messages, diagnostic.Message)
		}
	}
	if len(messages) == 0 {
		return nil
	}
	return errors.New(strings.Join(messages, "; "))
}

// Made reports whether the node has an object that the deployment made.
func (s *Spec) Made() bool { return s.records[mainKey].made() }

// Planning reports whether the spec is read for a plan or a validation.
func (s *Spec) Planning() bool { return s.planning }

// Offline reports whether the spec is read without the deployment's state.
func (s *Spec) Offline() bool { return s.place.offline }

// Publish sets a runtime property once the object is as described.
func (s *Spec) Publish(name string, value any) { s.attributes[name] = value }

// Fold adds the effect of a relationship to the insert, which saves a call. It
// stays the relationship's, and is no part of the object's own description.
func (s *Spec) Fold(effect Object) { s.folded = fields.Merge(s.folded, effect) }

// Displace lets the object take the place of one that the server made with its
// parent, which must be ours. [Kind.Swap] exchanges the two, and puts that one back.
func (s *Spec) Displace() { s.displaces = true }

// Ignore leaves a path out of updates, because something else is in charge of it.
func (s *Spec) Ignore(path string) { s.ignored = append(s.ignored, path) }

// Exclude keeps the object from being made or deleted at the same time as any
// other that names one of the same things.
func (s *Spec) Exclude(things ...string) { s.locks = append(s.locks, things...) }

// Preset returns a runtime property as a script left it before the object was
// made. The object's snapshot may since have overwritten it.
func (s *Spec) Preset(name string) string {
	value := s.Node.Attributes[name]
	if main := s.records[mainKey]; main != nil {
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
