package lifecycle

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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

	diagnostics     []plugin.Diagnostic
	public, secrets []string
	// vague are the inputs whose being unknown hides the very shape of the body.
	vague []string
	extras
}

// extras are what [Type.Body] has said besides the body.
type extras struct {
	parts      []*resource
	folded     Object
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
	repeated := slices.ContainsFunc(s.diagnostics, func(d plugin.Diagnostic) bool { return d.Message == message })
	if repeated || len(s.vague) > 0 || !fields.Known(fmt.Sprint(args...)) || !fields.Known(s.String(input)) {
		return
	}
	diagnostic := plugin.Diagnostic{Level: level, Message: message}
	if input != "" {
		diagnostic.Path = strings.Split(input, ".")
	}
	s.diagnostics = append(s.diagnostics, diagnostic)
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

// Value returns an input as it is. Like all readers here, it takes a dotted path.
func (s *Spec) Value(input string) any { return fields.Get(s.values, input) }

// Has reports whether an input is set to more than a zero.
func (s *Spec) Has(input string) bool { return !fields.IsZero(s.Value(input)) }

// String returns a scalar input as text.
func (s *Spec) String(input string) string { return fields.Text(s.Value(input)) }

// Text is [Spec.String] for an input that must not be a map or a list.
func (s *Spec) Text(input string) string {
	text := s.String(input)
	if text == "" && s.Has(input) {
		s.Errorf(input, "%s must be one value, not a map or a list", input)
	}
	return text
}

// Require reports each of the inputs that is not set, in itself or as the API
// field that follows it after a colon.
func (s *Spec) Require(inputs ...string) {
	for _, input := range inputs {
		input, field, _ := strings.Cut(input, ":")
		if !s.Has(input) && (field == "" || s.Setting(field) == nil) {
			s.Errorf(input, "%s is not set; give it a value", input)
		}
	}
}

// Setting returns a top-level field of additional_settings, in either spelling.
func (s *Spec) Setting(field string) any { return Field(s.Value("additional_settings"), field) }

// Field returns a field of settings that have yet to be respelt.
func Field(settings any, field string) any {
	if settings == fields.Unknown {
		return settings
	}
	given, _ := settings.(Object)
	for name, value := range given {
		if strings.EqualFold(strings.ReplaceAll(name, "_", ""), field) {
			return value
		}
	}
	return nil
}

// Strings returns a list of scalars. One item stands for a list of one.
func (s *Spec) Strings(input string) []string {
	texts := fields.Texts(s.Value(input))
	if slices.Contains(texts, "") && s.Has(input) {
		s.Errorf(input, "%s must be a list of plain values", input)
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// Items returns the paths of a list's entries, to read each of them by.
func (s *Spec) Items(input string) []string {
	list, isList := s.Value(input).([]any)
	if !isList && s.Has(input) && !s.isVague(input) {
		return []string{input}
	}
	paths := make([]string, len(list))
	for i := range list {
		paths[i] = input + "." + strconv.Itoa(i)
	}
	return paths
}

// Map returns a map input.
func (s *Spec) Map(input string) Object {
	object, isObject := s.Value(input).(Object)
	if !isObject && !s.isVague(input) && s.Has(input) {
		s.Errorf(input, "%s must be a map", input)
	}
	return object
}

// StringMap returns a map of scalars.
func (s *Spec) StringMap(input string) map[string]string {
	texts := map[string]string{}
	for key, value := range s.Map(input) {
		if texts[key] = fields.Text(value); texts[key] == "" && !fields.IsZero(value) {
			s.Errorf(input, "%s.%s must be text, not a map or a list", input, key)
		}
	}
	return texts
}

// Bool returns a boolean input, or the fallback if it is not set.
func (s *Spec) Bool(input string, fallback bool) bool {
	if s.isVague(input) || s.Text(input) == "" {
		return fallback
	}
	truth := fields.ParseBool(s.String(input))
	if truth == nil {
		s.Errorf(input, "%s must be true or false", input)
		return fallback
	}
	return *truth
}

// Int returns a whole number from 0 to most, or the fallback if it is not set.
func (s *Spec) Int(input string, fallback, most int64) int64 {
	if s.isVague(input) || s.Text(input) == "" {
		return fallback
	}
	number, err := strconv.ParseInt(s.String(input), 10, 64)
	if err != nil || number < 0 || number > most {
		s.Errorf(input, "%s is %q, and must be a whole number from 0 to %d", input, s.String(input), most)
		return fallback
	}
	return number
}

// Choice returns the option that an input names, in any case. The first is the default.
func (s *Spec) Choice(input string, options ...string) string {
	if s.isVague(input) || s.Text(input) == "" {
		return options[0]
	}
	for _, option := range options {
		if strings.EqualFold(option, s.String(input)) {
			return option
		}
	}
	s.Errorf(input, "%s is %q, and must be one of %s", input, s.String(input), strings.Join(options, ", "))
	return options[0]
}

func (s *Spec) isVague(input string) bool {
	if s.String(input) != fields.Unknown {
		return false
	}
	if !slices.Contains(s.vague, input) {
		s.vague = append(s.vague, input)
	}
	return true
}

// Path returns where the file that an input names is.
func (s *Spec) Path(input string) string { return s.ResolvePath(s.Text(input)) }

// ResolvePath expands ~, and starts a relative path at the blueprint.
func (s *Spec) ResolvePath(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Environment.BlueprintDir, path)
}

// File returns the content of the file that an input names. A file that a
// related key node writes is unknown until that node has run.
func (s *Spec) File(input string) string {
	if !fields.Known(s.Value(input)) {
		return fields.Unknown
	}
	path := cmp.Or(s.relatedKeyFile(s.Path(input)), s.Path(input))
	if !fields.Known(path) {
		return fields.Unknown
	}
	content, err := os.ReadFile(path)
	if err != nil {
		s.Errorf(input, "%s cannot be read: %v; a relative path starts at the blueprint", input, err)
	}
	return string(content)
}

// relatedKeyFile returns where a related key node, asked to write path, has
// put that file, or "". A rehearsal puts it beside the state.
func (s *Spec) relatedKeyFile(path string) string {
	for i := range s.Links {
		peer := Peer{&s.Links[i].Peer}
		asked := fields.FromContract(peer.Properties["resource_config"])
		if peer.Is("KeyPair") && !peer.Enabled("use_external_resource") {
			asked = Object{"private_key_path": peer.Property("private_key_path")}
		}
		for _, name := range []string{"private_key_path", "public_key_path"} {
			switch given := fields.String(asked, name); {
			case given == "" || s.ResolvePath(given) != path:
			case s.planning && peer.Action != plugin.ActionNone:
				return fields.Unknown
			default:
				return peer.String(name)
			}
		}
	}
	return ""
}

// Hide marks a text as secret.
func (s *Spec) Hide(secret string) {
	if secret != "" && fields.Known(secret) {
		s.secrets = append(s.secrets, secret)
	}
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
