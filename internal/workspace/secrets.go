package workspace

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const secretPrefix = "PROVISION_SECRET_"

// namedSecrets are those that a blueprint reads with get_secret.
type namedSecrets struct {
	values map[string]string
	// asked holds each name that was looked up, whether or not it was given.
	asked sync.Map
	// pinned are a saved plan's.
	pinned map[string]any
	// parent supplies those that a child is not given.
	parent *Deployment
	// foreign leaves out the environment, whose secrets are meant for the command's own deployment.
	foreign bool
	// passed are those of a component's node, which win. One may be unknown until the run.
	passed atomic.Pointer[map[string]any]
}

// lookUp falls back to the parent, or else to the environment.
func (s *namedSecrets) lookUp(name string) (string, bool) {
	s.asked.Store(name, true)
	if value := s.passedValue(name); value != nil {
		return secretText(value), true
	}
	if value, given := s.givenValue(name); given {
		return value, true
	}
	switch value, pinned := s.pinned[name].(string); {
	case pinned:
		return value, true
	case s.parent != nil:
		return s.parent.engine.Secret(name)
	case s.foreign:
		return "", false
	}
	if value, set := os.LookupEnv(secretPrefix + name); set {
		return value, true
	}
	return os.LookupEnv(engine.SecretVariable(name))
}

func (s *namedSecrets) givenValue(name string) (string, bool) {
	if value, given := s.values[name]; given || s.parent == nil {
		return value, given
	}
	return s.parent.secrets.givenValue(name)
}

func (s *namedSecrets) passedValue(name string) any {
	if passed := s.passed.Load(); passed != nil && (*passed)[name] != nil {
		return (*passed)[name]
	} else if s.parent != nil {
		return s.parent.secrets.passedValue(name)
	}
	return nil
}

func (s *namedSecrets) comes(name string) bool { return !plugin.Known(s.passedValue(name)) }

// secretText writes anything but a text as JSON, as a file of secrets does.
func secretText(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	text, _ := json.Marshal(value) // it is plain data
	return string(text)
}

// emptied tells of each secret that was read and is newly empty, as one is that a CI job may not read.
func (s *namedSecrets) emptied(stored map[string]any) (notes []string) {
	for name := range s.asked.Range {
		if value, given := s.lookUp(name.(string)); given && value == "" && stored[name.(string)] != "" {
			notes = append(notes, fmt.Sprintf("The secret %q is given, but is empty; check the variable or the file that it comes from.", name))
		}
	}
	slices.Sort(notes)
	return notes
}

// misspelt warns of each unread secret whose name is near one that was wanted
// and not given. The stored value of that one would otherwise be used unnoticed.
func (s *namedSecrets) misspelt() (found blueprint.Diagnostics) {
	var wanted []string
	for name := range s.asked.Range {
		if _, given := s.lookUp(name.(string)); !given {
			wanted = append(wanted, name.(string))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.values)) {
		_, read := s.asked.Load(name)
		if hint := spelling.Suggest(name, wanted); !read && hint != "" {
			found = append(found, blueprint.Diagnostic{Severity: blueprint.SeverityWarning, Message: fmt.Sprintf("the blueprint reads no secret %q%s", name, hint)})
		}
	}
	return found
}
