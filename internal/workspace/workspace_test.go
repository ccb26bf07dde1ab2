package workspace_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

func TestMain(m *testing.M) {
	if code, handled := workspace.RunSubprocess(os.Args); handled {
		os.Exit(code)
	}
	m.Run()
}

const fleet = `tosca_definitions_version: cloudify_dsl_1_4
imports: [cloudify/types/types.yaml, "plugin:cloudify-gcp-plugin"]
inputs: {project: {type: string}}
node_templates:
  vm:
    type: cloudify.nodes.gcp.Instance
    properties:
      gcp_config: {project: {get_input: project}, zone: us-central1-a}
      image_id: debian-cloud/debian-12
outputs:
  project: {value: {get_input: project}}
`

// recorder is a Logger, and a UI that always gives the same answer.
type recorder struct {
	answer  error
	calls   []string
	outputs map[string]any
}

func (*recorder) Note(string, ...any) {}
func (*recorder) Warn(string, ...any) {}
func (*recorder) Event(engine.Event)  {}

func (r *recorder) Show(*engine.Plan, bool) { r.calls = append(r.calls, "show") }

func (r *recorder) Confirm() error {
	r.calls = append(r.calls, "confirm")
	return r.answer
}

func (r *recorder) Watch(*engine.Plan) (func(engine.Event), func()) {
	r.calls = append(r.calls, "watch")
	return r.Event, func() { r.calls = append(r.calls, "done") }
}

func (r *recorder) Report(result workspace.Result) error {
	r.calls, r.outputs = append(r.calls, "report"), result.Outputs.Values
	return nil
}

// newWorkspace returns one on the embedded sandbox, and the workflow that installs a VM.
func newWorkspace(t *testing.T) (*workspace.Workspace, workspace.Workflow) {
	t.Helper()
	dir := t.TempDir()
	for name, value := range map[string]string{"HOME": dir, "XDG_CONFIG_HOME": dir, "GCE_METADATA_HOST": "127.0.0.1:1"} {
		t.Setenv(name, value)
	}
	path := filepath.Join(dir, "blueprint.yaml")
	if err := os.WriteFile(path, []byte(fleet), 0o600); err != nil {
		t.Fatal(err)
	}
	w := workspace.New(workspace.Config{State: filepath.Join(dir, "state"), Sandbox: true, Hidden: secret.NewSet(), Log: &recorder{}})
	t.Cleanup(func() {
		if err := w.Close(); err != nil {
			t.Error(err)
		}
	})
	b, err := w.Load(t.Context(), workspace.Source{Path: path, Inputs: map[string]blueprint.Given{"project": {Value: "my-project"}}})
	if err != nil {
		t.Fatal(err)
	}
	return w, workspace.Install(b, engine.Options{})
}

func open(t *testing.T, w *workspace.Workspace, name string, mode workspace.Mode) *workspace.Deployment {
	t.Helper()
	d, err := w.Open(t.Context(), name, mode)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func apply(ctx context.Context, d *workspace.Deployment, workflow workspace.Workflow, ui workspace.UI) error {
	plan, err := d.Plan(ctx, workflow, ui)
	if err == nil {
		_, err = d.Apply(ctx, plan, ui)
	}
	return err
}

func TestInstallPlanScaleAndUninstall(t *testing.T) {
	w, install := newWorkspace(t)
	d, ui := open(t, w, "prod", workspace.ModeApply), &recorder{}
	step := func(workflow workspace.Workflow, instances int) {
		t.Helper()
		if err := apply(t.Context(), d, workflow, ui); err != nil || len(d.Records()) != instances {
			t.Fatalf("got %d instances, want %d (%v)", len(d.Records()), instances, err)
		}
	}
	step(install, 1)
	if want := []string{"show", "confirm", "watch", "done", "report"}; !slices.Equal(ui.calls, want) || ui.outputs["project"] != "my-project" {
		t.Errorf("the UI got %v and the outputs %v", ui.calls, ui.outputs)
	}
	if err := d.Close(); err != nil {
		t.Fatal(err)
	}
	plan, err := open(t, w, "prod", workspace.ModePlan).Plan(t.Context(), install, nil)
	if err != nil {
		t.Fatal(err)
	}
	if len(plan.Changes) > 0 {
		t.Fatalf("the plan after an install has %+v", plan.Changes)
	}
	d = open(t, w, "prod", workspace.ModeApply)
	step(workspace.Scale(engine.Scaling{Unit: "vm", Count: 3}), 3)
	step(workspace.Uninstall(false), 0)
}

func TestSeveralDeploymentsRunAtOnce(t *testing.T) {
	w, install := newWorkspace(t)
	var runs sync.WaitGroup
	for _, name := range []string{"blue", "green"} {
		runs.Go(func() {
			d, err := w.Open(t.Context(), name, workspace.ModeApply)
			if err == nil {
				err = errors.Join(apply(t.Context(), d, install, &recorder{}), d.Close())
			}
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
	runs.Wait()
	list, err := w.List(t.Context())
	if err != nil || len(list) != 2 || list[0].Started != 1 || list[1].Started != 1 {
		t.Errorf("the deployments are %+v (%v)", list, err)
	}
}

func TestNothingRunsWithoutConsentOrTheLock(t *testing.T) {
	w, install := newWorkspace(t)
	for mode, want := range map[workspace.Mode][]string{workspace.ModeApply: {"show", "confirm"}, workspace.ModePlan: nil} {
		d, ui := open(t, w, "prod", mode), &recorder{answer: errors.New("no")}
		if err := apply(t.Context(), d, install, ui); err == nil || !slices.Equal(ui.calls, want) || len(d.Records()) > 0 {
			t.Errorf("mode %d: the UI got %v, and %d instances are recorded (%v)", mode, ui.calls, len(d.Records()), err)
		}
	}
}
