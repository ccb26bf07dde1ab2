//go:build unix

package userfiles

import (
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

const tuning = `workflows:
  tune:
    operation: chat.tune
    node_types: [cloudify.nodes.Root]
    parameters:
      delta: {type: float, default: 1.0}
      operation: {default: 0}
      Node_ID: {default: 0}
      count: {type: integer, default: 1}
      release: {type: string, default: ''}
node_templates:
  app: {type: cloudify.nodes.Root, interfaces: {chat: {tune: tune.sh}}}
`

func TestAWorkflowsParametersAreCheckedAgainstItsOwn(t *testing.T) {
	p := newProject(t, tuning)
	p.Flags = append(p.Flags, "--run-scripts")
	p.Write("tune.sh", `ctx logger info "got $delta $operation $Node_ID $release"`)
	p.Run("install", "b.yaml")
	result := p.Run(strings.Fields("run tune -p delta=0.25 -p operation=7 -p Node_ID=8 -p release=1.10 -p node_ids=app")...)
	e2e.Says(t, result.Stderr, "got 0.25 7 8 1.10")
	p.Fail([]string{"run", "tune", "-p", "count=many"}, `parameter "count"`, "integer")
	p.Fail([]string{"run", "scale", "-p", "delta=0.25"}, "a whole number")
}

func TestAFileOfParametersIsNeverQuoted(t *testing.T) {
	p := newProject(t, "")
	p.Write("p.yaml", "pw: !Tr0ub4dor\n")
	if result := p.Fail([]string{"run", "restart", "-p", "p.yaml"}, "p.yaml:1:5", "quote"); strings.Contains(result.Output(), "Tr0ub4dor") {
		t.Errorf("the value is shown:\n%s", result.Output())
	}
}

func TestANodeThatMakesNothingGetsAWarning(t *testing.T) {
	p := newProject(t, `node_types:
  Bucket: {derived_from: cloudify.nodes.ObjectStorage, properties: {name: {default: x}}}
node_templates:
  bucket: {type: cloudify.nodes.ObjectStorage}
  derived: {type: Bucket}
  database: {type: cloudify.nodes.Database}

  group: {type: cloudify.nodes.Tier}
  plain: {type: cloudify.nodes.Root}
  host: {type: cloudify.nodes.Compute, properties: {ip: 127.0.0.1}}
  server: {type: cloudify.nodes.WebServer, relationships: [{type: cloudify.relationships.contained_in, target: host}]}
  existing: {type: cloudify.nodes.Network, properties: {use_external_resource: true}}
  scripted: {type: cloudify.nodes.Volume, interfaces: {cloudify.interfaces.lifecycle: {create: make.sh}}}
  settings: {type: Bucket}
  cloud: {type: cloudify.nodes.gcp.Network}
outputs: {name: {value: {get_property: [settings, name]}}}
`)
	p.Write("make.sh", "true\n")
	for _, command := range []string{"validate", "plan", "install"} {
		printed := p.Run(command, "b.yaml").Stderr
		e2e.Says(t, printed, `b.yaml:6:3: warning: node "bucket": it makes nothing`, `"derived": it makes nothing`, `"database": it makes nothing`)
		if count := strings.Count(printed, "makes nothing"); count != 3 {
			t.Errorf("%s gave %d warnings, want 3:\n%s", command, count, printed)
		}
	}
}
