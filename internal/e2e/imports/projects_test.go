package imports

import (
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

const projects = "/cloudresourcemanager/v3/projects"

func inFolder(t *testing.T) *project {
	t.Parallel()
	p := newProject(t, "first-home")
	p.API("POST", projects, `{"projectId": "first-home", "displayName": "First Home", "parent": "folders/1", "labels": {"team": "web"}}`)
	return p
}

func (p *project) expectItself(want string) {
	p.T.Helper()
	live := p.API("GET", projects+"/"+p.id, nil)
	if got := e2e.Text([]any{live["displayName"], live["parent"], p.plain(live["labels"]), live["state"]}); got != want {
		p.T.Errorf("%s is %s, want %s", p.id, got, want)
	}
}

func TestAnImportedProjectIsUpdatedAndKept(t *testing.T) {
	p := inFolder(t)
	p.fill(`- PUT pubsub/v1/~/topics/orders: {}`)
	blueprint, warnings := p.importing(blueprintFile, "--projects", "--own")
	if changes := p.Plan(blueprintFile, "--strict"); len(changes) > 0 || warnings != "" {
		t.Errorf("the plan is %+v after this import:\n%s%s", changes, warnings, blueprint)
	}
	p.Write(blueprintFile, strings.NewReplacer("First Home", "New Home", `"1"`, `"2"`, "web", "data").Replace(blueprint))
	p.Run("install", blueprintFile)
	p.Settled(blueprintFile)
	if sent := p.Mutations(func() { p.Run("uninstall") }); len(sent) != 1 {
		t.Errorf("uninstall should delete only the topic, and sent %q", sent)
	}
	p.expectItself(`["New Home","folders/2",{"team":"data"},"ACTIVE"]`)
}

func TestAnImportedProjectCanBeCopied(t *testing.T) {
	e2e.NeedLong(t)
	p := inFolder(t)
	blueprint, _ := p.importing(blueprintFile, "--projects")
	p.WithoutMutations(func() {
		p.Run("install", blueprintFile)
		p.Run("uninstall")
	})
	other := newProject(t, "second-home")
	other.Write(blueprintFile, strings.NewReplacer("use_external_resource: true", "", "project: "+p.id, "project: "+other.id).Replace(blueprint))
	other.Run("install", blueprintFile)
	other.expectItself(`["First Home","folders/1",{"team":"web"},"ACTIVE"]`)
}

func TestTheProjectsOfAFolder(t *testing.T) {
	e2e.NeedLong(t)
	p := inFolder(t)
	for id, parent := range map[string]string{"sibling": "folders/1", "retired": "folders/1", "stranger": "folders/2"} {
		p.API("POST", projects, object{"projectId": id, "parent": parent})
	}
	p.API("DELETE", projects+"/retired", nil)
	blueprint, _ := p.importing(blueprintFile, "--projects", "--parent", "folders/1", "--own")
	if e2e.Says(t, blueprint, "\n  first_home:\n", "\n  sibling:\n"); len(p.Status()) != 2 {
		t.Errorf("other projects came too:\n%s", blueprint)
	}
	p.Settled(blueprintFile)
	if blueprint, _ = p.importing("one.yaml", "--projects", "--parent", "folders/1", "--name", "sib*"); strings.Contains(blueprint, "first_home") {
		t.Errorf("--name does not go by the id:\n%s", blueprint)
	}
	p.Fail([]string{"import", "--project", p.id, "--out", "no.yaml", "--projects", "--parent", "billingAccounts/1"}, "takes folders/ID or organizations/ID")
}
