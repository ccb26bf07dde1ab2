package daytwo

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func TestScenarios(t *testing.T) { e2e.Scripts(t, "daytwo", testscript.Params{}) }
