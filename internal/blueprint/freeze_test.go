package blueprint

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// forget removes from a model what Freeze leaves out.
func forget(m *Model) *Model {
	m.Thawed = true
	forgetOperations := func(operations map[string]*Operation) {
		for _, op := range operations {
			op.Pos = Position{}
		}
	}
	for _, n := range m.Nodes {
		n.Pos, n.Scale.Pos, n.source = Position{}, Position{}, nil
		forgetOperations(n.Operations)
		for _, r := range n.Relationships {
			r.Pos, r.source = Position{}, nil
			forgetOperations(r.SourceOperations)
			forgetOperations(r.TargetOperations)
		}
	}
	for _, input := range m.Inputs {
		input.Pos, input.schema = Position{}, nil
	}
	for _, g := range m.Groups {
		if g.Pos = (Position{}); g.Scale != nil {
			g.Scale.Pos = Position{}
		}
	}
	for _, output := range m.Outputs {
		output.Pos = Position{}
	}
	for _, p := range m.Plugins {
		p.Pos = Position{}
	}
	for _, w := range m.Workflows {
		w.Pos = Position{}
	}
	return m
}

const operationsBlueprint = header + `
description: Two machines.
inputs: {off: {default: false, hidden: true, type: boolean, description: A switch.}, needed: }
plugins: {mine: {executor: central_deployment_agent, source: 'https://example.com/a.zip', checksum: 'sha256:00'}}
node_templates:
  a:
    type: cloudify.nodes.cloud.VM
    properties: {settings: {whole: 1.0, huge: 9007199254740993, $number: {$number: '1'}, empty: [], none: null}}
    interfaces: {my: {op: {implementation: run.sh, max_retries: 0, retry_interval: 0, timeout: 1.5, timeout_recoverable: true}}}
  b:
    type: cloudify.nodes.cloud.VM
    properties: {note: {get_attribute: [a, id]}}
    relationships:
      - {type: cloudify.relationships.cloud.attached, target: a, target_interfaces: {my: {op: mine.x}}}
outputs: {empty: {value: '', description: Nothing.}}
capabilities: {zero: {value: 0}}
-- run.sh --
echo`

func TestThawRestoresTheModel(t *testing.T) {
	for _, text := range []string{scalingBlueprint, functionsBlueprint, operationsBlueprint} {
		m := mustLoad(t, text)
		frozen := m.Freeze()
		expectEqual(t, mustLoad(t, "# Moved, with a comment.\n"+text).Freeze(), frozen)
		for _, tree := range []map[string]any{frozen, throughJSON(t, frozen)} {
			thawed, err := Thaw(tree, m.Dir)
			if err != nil {
				t.Fatal(err)
			}
			expectEqual(t, thawed, forget(m))
			expectEqual(t, thawed.Freeze(), frozen)
		}
	}
}

func TestThawRefusesWhatItCannotRead(t *testing.T) {
	m := mustLoad(t, operationsBlueprint)
	for _, c := range []struct {
		key   string
		value any
		want  string
	}{
		{"version", 2.0, "has format 2"}, {"nodes", "text", `damaged at "nodes"`}, {"kinds", nil, `damaged at "kind"`},
		{"operations", []any{}, "damaged"}, {"nodes", m.Freeze()["nodes"].([]any)[1:], `damaged at "nodes"`},
	} {
		frozen := m.Freeze()
		frozen[c.key] = c.value
		if _, err := Thaw(frozen, ""); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.key, err, c.want)
		}
	}
}

// fleet is a network, a subnet, a zone, and n machines with a record each.
func fleet(n int) string {
	var text strings.Builder
	text.WriteString(importing("1_5", "plugin:cloudify-gcp-plugin") + `inputs: {project: {default: p}}
dsl_definitions: {config: &config {project: {get_input: project}, zone: us-east1-b}}
node_templates:
  net: {type: cloudify.nodes.gcp.Network, properties: {gcp_config: *config}}
  subnet: {type: cloudify.nodes.gcp.SubNetwork, properties: {gcp_config: *config, subnet: 10.0.0.0/8}}
  zone: {type: cloudify.nodes.gcp.DNSZone, properties: {gcp_config: *config, dns_name: example.com.}}
`)
	for i := range n {
		fmt.Fprintf(&text, `  vm%d:
    type: cloudify.nodes.gcp.Instance
    properties: {gcp_config: *config, image_id: debian-cloud/debian-12}
    relationships: [{type: cloudify.relationships.depends_on, target: subnet}]
  record%[1]d:
    type: cloudify.nodes.gcp.DNSRecord
    properties: {gcp_config: *config, resources: [{get_attribute: [vm%[1]d, ip]}]}
    relationships: [{type: cloudify.relationships.gcp.dns_record_contained_in_zone, target: zone}]
`, i)
	}
	return text.String()
}

func TestFreezeWritesATypeOnce(t *testing.T) {
	options := shippedOptions(t)
	size := func(n int) int {
		writeFiles(t, fleet(n))
		m, diags := Load(t.Context(), "main.yaml", options)
		expectFindings(t, diags)
		text, err := json.Marshal(m.Freeze())
		expectEqual(t, err, nil)
		return len(text)
	}
	if each := (size(11) - size(1)) / 20; each > 400 {
		t.Errorf("each further node takes %d bytes", each)
	}
}

func BenchmarkFleet(b *testing.B) {
	options := shippedOptions(b)
	for _, n := range []int{1, 1000, 10000} {
		writeFiles(b, fleet(n))
		m, diags := Load(b.Context(), "main.yaml", options)
		expectFindings(b, diags)
		frozen := throughJSON(b, m.Freeze())
		for _, step := range []struct {
			name string
			run  func() error
		}{
			{"load", func() error { _, diags = Load(b.Context(), "main.yaml", options); expectFindings(b, diags); return nil }},
			{"freeze", func() error { m.Freeze(); return nil }},
			{"thaw", func() error { _, err := Thaw(frozen, ""); return err }},
			{"evaluate", func() error { return evalAll(&Evaluator{Model: m}) }},
		} {
			b.Run(fmt.Sprintf("%s/%d", step.name, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := step.run(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
