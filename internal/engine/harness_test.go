package engine

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine/pluginhost"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

type object = map[string]any

// deployment drives an engine on the fake plugin. Its blueprints are written in short form:
//
//	net: {}, web: {is: vm, count: 2, size: 1, links: [net, attached disk]}
//
// is, count and links are the type (thing), the instances and the relationships
// (depends_on). Other keys are properties. Instances are web_1, web_2 and so on.
type deployment struct {
	*fake
	t     *testing.T
	dir   string
	store *state.Store
	// sections are the blueprint's others, as YAML.
	sections string
	inputs   object
	options  Options
}

func newDeployment(t *testing.T) *deployment {
	t.Helper()
	d := &deployment{t: t, dir: t.TempDir(), fake: &fake{inspects: true, resources: map[string]bool{}, failing: map[string]error{}}}
	t.Cleanup(d.closeStore)
	return d
}

func installed(t *testing.T, nodes string) *deployment {
	t.Helper()
	d := newDeployment(t)
	d.apply(d.plan(nodes))
	return d
}

func (d *deployment) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *deployment) must(plan *Plan, err error) *Plan {
	d.t.Helper()
	d.check(err)
	return plan
}

func (d *deployment) closeStore() {
	if d.store != nil {
		d.check(d.store.Close())
	}
}

// engine starts a new command, which knows only what the last one stored.
func (d *deployment) engine() *Engine {
	d.t.Helper()
	d.closeStore()
	var err error
	d.store, err = state.Open(d.t.Context(), state.Local(d.dir, "test"), state.Options{Keys: new(state.Keyring)})
	d.check(err)
	return New(Config{
		Environment: plugin.Environment{Deployment: "test", WorkDir: filepath.Join(d.dir, "work")},
		State:       d.store.State(), Store: d.store, Hidden: secret.NewSet(),
		Cleanup: func(instance string) func(context.Context) error {
			if !strings.HasPrefix(instance, "component") {
				return nil
			}
			return func(context.Context) error { return nil }
		},
		Plugins: pluginhost.New(func(context.Context, *blueprint.Plugin, string) (pluginhost.Client, error) { return d.fake, nil }),
	})
}

func (d *deployment) load(nodes string) *blueprint.Model {
	d.t.Helper()
	var templates map[string]object
	d.check(yaml.Unmarshal([]byte("{"+strings.ReplaceAll(nodes, "\t", " ")+"}"), &templates))
	for name, short := range templates {
		templates[name] = template(short)
	}
	text, err := yaml.Marshal(object{"node_templates": templates})
	d.check(err)
	const header = "tosca_definitions_version: cloudify_dsl_1_5\nimports: [cloudify/types/types.yaml, 'plugin:fake']\n"
	path := filepath.Join(d.dir, "blueprint.yaml")
	d.check(os.WriteFile(path, []byte(header+d.sections+"\n"+string(text)), 0o600))
	model, found := blueprint.Load(d.t.Context(), path, blueprint.Options{
		Packages: []blueprint.Package{{Name: "fake", Schema: []byte(fakeSchema), Builtin: true}},
	})
	if found.HasErrors() {
		d.t.Fatal(found)
	}
	return model
}

func template(short object) object {
	properties := object{}
	full := object{"type": "thing", "properties": properties}
	for key, value := range short {
		switch key {
		case "is":
			full["type"] = value
		case "count":
			full["instances"] = object{"deploy": value}
		case "links":
			var relationships []object
			for _, link := range value.([]any) {
				words := strings.Fields("depends_on " + link.(string))
				relationships = append(relationships, object{"type": "cloudify.relationships." + words[len(words)-2], "target": words[len(words)-1]})
			}
			full["relationships"] = relationships
		default:
			properties[key] = value
		}
	}
	return full
}

func (d *deployment) tryPlan(nodes string) (*Plan, error) {
	d.t.Helper()
	model, options := d.load(nodes), d.options
	options.IDs = map[string][]string{}
	for _, node := range model.Nodes {
		options.IDs[node.Name] = []string{node.Name + "_1", node.Name + "_2", node.Name + "_3"}
	}
	return d.engine().PlanInstall(d.t.Context(), model, d.inputs, options)
}

func (d *deployment) plan(nodes string) *Plan {
	d.t.Helper()
	return d.must(d.tryPlan(nodes))
}

func (d *deployment) heal(names ...string) *Plan {
	d.t.Helper()
	return d.must(d.engine().PlanHeal(d.t.Context(), Healing{Names: names}))
}

func (d *deployment) uninstall() *Plan {
	d.t.Helper()
	return d.must(d.engine().PlanUninstall(d.t.Context(), false))
}

// apply runs a plan that must succeed, and returns the plugin's calls.
func (d *deployment) apply(plan *Plan) []string {
	d.t.Helper()
	d.calls = nil
	report, err := plan.run.engine.Apply(d.t.Context(), plan)
	if d.check(err); !report.Succeeded() {
		d.t.Fatalf("the run failed: %+v", report.Failed)
	}
	return d.calls
}

// applyFailing runs a plan in which one call fails.
func (d *deployment) applyFailing(plan *Plan, call string, failure error) *Report {
	d.t.Helper()
	d.calls, d.failing[call] = nil, failure
	defer clear(d.failing)
	report, err := plan.run.engine.Apply(d.t.Context(), plan)
	if d.check(err); len(report.Failed) != 1 {
		d.t.Fatalf("%s should have failed alone, but the failures are %+v", call, report.Failed)
	}
	return report
}

// expect compares a plan's changes, written as "create vm_1", in any order.
func (d *deployment) expect(plan *Plan, want ...string) *Plan {
	d.t.Helper()
	var got []string
	for _, change := range plan.Changes {
		got = append(got, change.Verb()+" "+change.Instance)
	}
	d.same(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))...)
	return plan
}

func (d *deployment) expectResources(want ...string) {
	d.t.Helper()
	d.same(slices.Sorted(maps.Keys(d.resources)), want...)
}

func (d *deployment) same(got []string, want ...string) {
	d.t.Helper()
	if !slices.Equal(got, want) {
		d.t.Fatalf("got  %q\nwant %q", got, want)
	}
}

func (d *deployment) says(got any, want string) {
	d.t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		d.t.Fatalf("got %q, which lacks %q", fmt.Sprint(got), want)
	}
}

// refused checks that a plan is refused, and that applying it calls nothing.
func (d *deployment) refused(plan *Plan, want string) {
	d.t.Helper()
	d.calls = nil
	_, err := plan.run.engine.Apply(d.t.Context(), plan)
	d.says(err, want)
	d.same(d.calls)
}
