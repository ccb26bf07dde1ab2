// Package team tests what a team uses: the project file, reviewed plans, history, refactoring and components.
package team

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestScenarios(t *testing.T) {
	t.Parallel()
	e2e.Scripts(t, "team", testscript.Params{Cmds: e2e.Commands{"quiet": checkQuiet}})
}

// checkQuiet is the command quiet, which runs provision and allows it no mutation.
func checkQuiet(ts *testscript.TestScript, negated bool, args []string) {
	before := e2e.CloudOf(ts).Stats().Mutations
	e2e.RunProvision(ts, negated, args)
	if sent := e2e.CloudOf(ts).Stats().Mutations - before; sent > 0 {
		ts.Fatalf("%d mutations were sent where none was due", sent)
	}
}
