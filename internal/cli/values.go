package cli

import (
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

// readGiven reads the arguments of -i or -p: each is K=V, a file, or an inline
// JSON object. Later ones win.
func readGiven(flag string, args []string) (map[string]blueprint.Given, blueprint.Diagnostics) {
	given := map[string]blueprint.Given{}
	var found blueprint.Diagnostics
	for _, arg := range args {
		name, text, isPair := strings.Cut(arg, "=")
		_, missing := os.Stat(arg)
		switch {
		case missing != nil && strings.HasPrefix(strings.TrimSpace(arg), "{"):
			object, isObject := blueprint.ParseFlagValue(arg).(map[string]any)
			if !isObject {
				found = append(found, blueprint.Diagnostic{Severity: blueprint.SeverityError, Message: flag + " was given an object that does not parse; check its quotes and braces"})
			}
			for name, value := range object {
				given[name] = blueprint.Given{Value: value}
			}
		case missing != nil && isPair:
			given[name] = blueprint.Given{Value: text, Text: true}
		default:
			values, problems := blueprint.ReadValues(arg)
			maps.Copy(given, values)
			found = append(found, problems...)
		}
	}
	return given, found
}

// blueprintFile takes a folder to mean the blueprint in it.
func blueprintFile(argument string) string {
	if info, err := os.Stat(argument); err == nil && info.IsDir() {
		return filepath.Join(argument, "blueprint.yaml")
	}
	return argument
}
