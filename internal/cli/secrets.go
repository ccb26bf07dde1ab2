package cli

import (
	"errors"
	"maps"
	"os"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

// readSecrets lets flags win over files, and both over the project file.
func (a *app) readSecrets(deployment string, component bool) (map[string]string, error) {
	secrets, found := map[string]string{}, blueprint.Diagnostics(nil)
	// A saved plan has those that count, and a component's parent may have replaced the shared ones.
	if !a.flags.reviewed && (!component || a.project.Lists(deployment)) {
		secrets, found = a.project.For(deployment).Secrets()
	}
	for _, path := range a.flags.secretFiles {
		if _, err := os.Stat(path); err != nil && strings.Contains(path, "=") { // the message would show a secret
			return nil, errors.New("--secrets takes a file; for one secret use --secret NAME=VALUE")
		}
		values, problems := blueprint.ReadSecrets(path)
		maps.Copy(secrets, values)
		found = append(found, problems...)
	}
	if found.HasErrors() {
		return nil, found
	}
	a.warnOfSecrets.Do(func() { a.view.Diagnostics(found) })
	for _, arg := range a.flags.secrets {
		name, value, isPair := strings.Cut(arg, "=")
		if !isPair || name == "" {
			return nil, errors.New("--secret takes NAME=VALUE; for a file of secrets use --secrets FILE")
		}
		secrets[name] = value
	}
	return secrets, nil
}
