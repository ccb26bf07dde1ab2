package workspace

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

const secretPrefix = "PROVISION_SECRET_"

// namedSecrets are those that a blueprint reads with get_secret.
type namedSecrets struct {
	values map[string]string
	// asked holds each name that was looked up, whether or not it was given.
	asked sync.Map
}

// lookUp falls back to the environment.
func (s *namedSecrets) lookUp(name string) (string, bool) {
	s.asked.Store(name, true)
	if value, given := s.values[name]; given {
		return value, true
	}
	if value, set := os.LookupEnv(secretPrefix + name); set {
		return value, true
	}
	return os.LookupEnv(engine.SecretVariable(name))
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
