package engine

import (
	"fmt"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

// shortSecrets warns of each secret that was read and is too short to hide.
func (l *ledger) shortSecrets() (found blueprint.Diagnostics) {
	for source := range l.short.Range {
		found = append(found, blueprint.Diagnostic{Severity: blueprint.SeverityWarning, Message: fmt.Sprintf(
			"%s has a value under four bytes, which is too short to hide inside a longer text; make it longer, or pass it as a plain input", source)})
	}
	return found
}
