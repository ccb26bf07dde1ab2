package state

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

// everyField makes Freeze write each field that it can.
const everyField = `
tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml, "plugin:cloudify-script-plugin"]
labels: {team: {values: [web]}}
inputs: {word: {type: string, hidden: true}}
outputs: {id: {value: {get_attribute: [vm, id]}}}
plugins:
  mine:
    executor: host_agent
    source: https://example.com/mine.zip
    checksum: sha256:00
    install_arguments: -v
    package_name: mine
    package_version: "1"
    supported_platform: linux
    distribution: debian
    distribution_version: "12"
    distribution_release: bookworm
    properties: {zone: {default: a}}
workflows:
  refresh: {operation: my.op, node_types: [cloudify.nodes.Compute], parameters: {hard: {type: boolean, default: false}}}
node_templates:
  vm: {type: cloudify.nodes.Compute, properties: {ip: 10.0.0.1}, instances: {deploy: 2}}
  db: {type: cloudify.nodes.Root}
  app:
    type: cloudify.nodes.Root
    interfaces:
      my:
        op:
          implementation: run.sh
          executor: host_agent
          inputs: {db: {get_attribute: [db, id]}}
          max_retries: 1
          retry_interval: 1
          timeout: 1
          timeout_recoverable: true
    relationships:
      - {type: cloudify.relationships.contained_in, target: vm}
      - {type: cloudify.relationships.connected_to, target: db, properties: {connection_type: all_to_one}}
      - {type: cloudify.relationships.depends_on_lifecycle_operation, target: vm, properties: {operation: create}}
groups: {cell: {members: [app]}}
policies: {cells: {type: cloudify.policies.scaling, targets: [cell]}}
`

// A field that the outline lacks is sealed if a secret happens to equal it, and
// then a deployment whose key is lost cannot be uninstalled.
func TestTheOutlineNamesEveryFieldOfAFrozenModel(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "main.yaml"), []byte(everyField), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "run.sh"), []byte("true"), 0o600))
	model, found := blueprint.Load(t.Context(), filepath.Join(dir, "main.yaml"), blueprint.Options{
		Packages: []blueprint.Package{{Name: "cloudify-script-plugin", Builtin: true}},
	})
	if found.HasErrors() {
		t.Fatal(found)
	}
	compareOutline(t, "model", []any{model.Freeze()}, modelOutline)
}

func compareOutline(t *testing.T, path string, records []any, o outline) {
	t.Helper()
	frozen, inner := map[string]bool{}, map[string][]any{}
	for _, record := range records {
		for key, value := range record.(Values) {
			list, _ := value.([]any)
			frozen[key], inner[key] = true, append(inner[key], list...)
		}
	}
	named := slices.Concat(o.names, o.values, slices.Collect(maps.Keys(o.lists)))
	slices.Sort(named)
	if written := slices.Sorted(maps.Keys(frozen)); !slices.Equal(written, named) {
		t.Errorf("%s: Freeze writes %q, and the outline names %q", path, written, named)
	}
	for key, list := range o.lists {
		compareOutline(t, path+"."+key, inner[key], list)
	}
}
