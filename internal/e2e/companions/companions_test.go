// Package companions runs real scripts, commands and playbooks through the
// provision binary, against OpenSSH servers on loopback.
package companions

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestScenarios(t *testing.T) {
	e2e.Scripts(t, "companions", testscript.Params{Setup: setUpCompanions, Cmds: companionCommands})
}
