package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

const secretPrefix = "PROVISION_SECRET_"

// givenSecrets are the named secrets of the command line.
type givenSecrets struct {
	values map[string]string
	// asked holds each name that was looked up, whether or not it was given.
	asked sync.Map
}

// readSecrets lets flags win over files.
func (a *app) readSecrets() (*givenSecrets, error) {
	secrets := &givenSecrets{values: map[string]string{}}
	var found blueprint.Diagnostics
	for _, path := range a.flags.secretFiles {
		if _, err := os.Stat(path); err != nil && strings.Contains(path, "=") { // the message would show a secret
			return nil, errors.New("--secrets takes a file; for one secret use --secret NAME=VALUE")
		}
		values, problems := blueprint.ReadSecrets(path)
		maps.Copy(secrets.values, values)
		found = append(found, problems...)
	}
	if found.HasErrors() {
		return nil, found
	}
	a.view.Diagnostics(found)
	for _, arg := range a.flags.secrets {
		name, value, isPair := strings.Cut(arg, "=")
		if !isPair || name == "" {
			return nil, errors.New("--secret takes NAME=VALUE; for a file of secrets use --secrets FILE")
		}
		secrets.values[name] = value
	}
	return secrets, nil
}

// lookUp falls back to the environment.
func (g *givenSecrets) lookUp(name string) (string, bool) {
	g.asked.Store(name, true)
	if value, given := g.values[name]; given {
		return value, true
	}
	if value, set := os.LookupEnv(secretPrefix + name); set {
		return value, true
	}
	return os.LookupEnv(engine.SecretVariable(name))
}

// misspelt warns of each unread secret whose name is near one that was wanted
// and not given. The stored value of that one would otherwise stay in silence.
func (g *givenSecrets) misspelt() (found blueprint.Diagnostics) {
	var wanted []string
	for name := range g.asked.Range {
		if _, given := g.lookUp(name.(string)); !given {
			wanted = append(wanted, name.(string))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(g.values)) {
		_, read := g.asked.Load(name)
		if hint := spelling.Suggest(name, wanted); !read && hint != "" {
			found = append(found, blueprint.Diagnostic{Severity: blueprint.SeverityWarning, Message: fmt.Sprintf("the blueprint reads no secret %q%s", name, hint)})
		}
	}
	return found
}
