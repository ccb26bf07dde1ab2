//go:build linux

package reliability

import (
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

const manyDisks = e2e.Header + `node_templates:
  data:
    type: cloudify.nodes.gcp.Volume
    capabilities: {scalable: {properties: {default_instances: 120}}}
    properties: {gcp_config: {project: demo-project, zone: us-central1-a}, size: 10}
`

// Each run is killed in a list that only a large deployment sends.
func TestAKillWhileAwaitingInBulkLosesNothing(t *testing.T) {
	t.Parallel()
	p := e2e.New(t, sandbox.Options{Latency: time.Second})
	p.Env = append(p.Env, "PROVISION_BACKOFF_SCALE=1") // shorter pauses would gather too few callers
	p.Write("b.yaml", manyDisks)
	killAt := func(call string, args ...string) {
		t.Helper()
		process, held := p.StartHeld("hold-after,call="+call, args...)
		e2e.Must(t, process.Command.Process.Kill())
		process.Wait()
		held.Drop()
	}

	killAt("zoneOperations.list", "install", "b.yaml")
	p.Run("install", "b.yaml")
	if made := len(p.Resources("compute#disk")); made != 120 {
		t.Fatalf("got %d disks, want 120", made)
	}
	p.Settled("b.yaml")

	killAt("zoneOperations.list", "uninstall")
	p.Inject("permission,call=list$")
	p.Uninstall()
}
