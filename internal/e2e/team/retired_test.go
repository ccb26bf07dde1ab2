package team

import (
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestDeletingWhatAKilledRunRetiredStillLosesData(t *testing.T) {
	t.Parallel()
	p := e2e.New(t, sandbox.Options{})
	p.Write("blueprint.yaml", e2e.Header+`
inputs: {name: {default: first}}
node_templates:
  token: {type: cloudify.nodes.gcp.Secret, properties: {name: {get_input: name}, value: a-secret-value}}
`)
	renamed := []string{"install", "blueprint.yaml", "-i", "name=second"}
	p.Run("install", "blueprint.yaml")
	killAt(p, "hold-after,call=secrets.create", renamed...)
	p.WithoutMutations(func() { p.Fail(append(renamed, "--deny", "data-loss"), "data-loss is denied") })
	p.Run(renamed...)
	p.Uninstall()
}
