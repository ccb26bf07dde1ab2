package acceptance

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

// granted has, by scenario, the permissions of the blueprints that it has installed so far.
var granted sync.Map

// Every type and relationship is in a scenario, so none can lack a permission that the sandbox demands.
func TestScenariosNeedOnlyThePrintedRoles(t *testing.T) {
	e2e.NeedLong(t)
	t.Cleanup(func() {
		for range granted.Range {
			return
		}
		t.Error("no command was confined to a role")
	})
	runInSandboxes(t, sandbox.Options{})
}

var changingCommands = []string{"install", "uninstall", "scale", "heal", "run"}

// confined has that test's changing commands run with only what their scenario has been granted.
func confined(t *testing.T, all e2e.Commands) e2e.Commands {
	if t.Name() != "TestScenariosNeedOnlyThePrintedRoles" {
		return all
	}
	provision := all["provision"]
	all["provision"] = func(ts *script, fails bool, args []string) {
		s := scenarioOf(ts)
		if !fails && slices.Contains(changingCommands, args[0]) {
			stored, _ := granted.Load(s)
			permissions, _ := stored.([]string)
			if args[0] == "install" {
				permissions = append(roleOf(ts, args[1:]), permissions...)
				granted.Store(s, permissions)
			}
			s.sandbox.SetPermissions(permissions)
			defer s.sandbox.SetPermissions(nil)
		}
		provision(ts, fails, args)
	}
	return all
}

// roleOf returns the printed role for the arguments of an install, with what its warnings name for a folder or an organization.
func roleOf(ts *script, install []string) []string {
	args := []string{"check", "--permissions"}
	for i := 0; i < len(install); i++ {
		switch install[i] {
		case "--replace", "--rolling":
			i++
		case "--rollback":
		default:
			args = append(args, install[i])
		}
	}
	e2e.RunProvision(ts, false, args)
	permissions, err := sandbox.ParseRole([]byte(ts.ReadFile("stdout")))
	ts.Check(err)
	for line := range strings.Lines(ts.ReadFile("stderr")) {
		if strings.Contains(line, "cannot grant") {
			permissions = append(permissions, strings.Fields(strings.ReplaceAll(line[strings.LastIndex(line, ":")+1:], ",", ""))...)
		}
	}
	return permissions
}
