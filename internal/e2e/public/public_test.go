// Package public runs blueprints that have the habits of published ones.
package public

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestScenarios(t *testing.T) { e2e.Scripts(t, "public", testscript.Params{}) }
