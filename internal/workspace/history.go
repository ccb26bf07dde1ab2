package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"os/user"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// The results of a run. One that is unfinished is still running, or was killed.
const (
	Succeeded   = "succeeded"
	Failed      = "failed"
	Interrupted = "interrupted"
	Unfinished  = "unfinished"
)

// Run is an entry of a deployment's history.
type Run struct {
	Number  int       `json:"-"`
	Time    time.Time `json:"time"`
	Seconds float64   `json:"seconds,omitempty"`
	User    string    `json:"user"`
	Command string    `json:"command"`
	Commit  string    `json:"commit,omitempty"`
	Result  string    `json:"result"`
	// SavedID is that of the saved plan which it applied.
	SavedID string `json:"saved_id,omitempty"`
	storedPlan

	deployment string
	document   state.Document
}

// Changed returns what the run set out to change, with no secret in it.
func (r *Run) Changed() []engine.Change { return r.changes() }

// Inputs returns those of the run, defaults included, or nil for one that installed no blueprint.
func (r *Run) Inputs() map[string]any {
	revision := r.document.Revisions[r.deployment]
	if revision == nil {
		return nil
	}
	inputs := maps.Collect(maps.All(blueprint.ThawInputs(revision.Inputs)))
	for _, declared := range fields.Objects(state.Values(revision.Model), "inputs") {
		name := fields.Text(declared["name"])
		if _, given := inputs[name]; !given && declared["default"] != nil {
			inputs[name] = declared["default"]
		}
		if declared["hidden"] == true && inputs[name] != nil {
			inputs[name] = "(hidden)"
		}
	}
	return inputs
}

// detailedChanges is how many changes of a run keep their fields in the history. docs/team.md states it.
const detailedChanges = 500

// record puts a run that changes something into the history before it starts, so that a killed one is there too.
func (d *Deployment) record(ctx context.Context, plan *Plan) (finish func(Result) error, _ error) {
	onlyChecks := !slices.ContainsFunc(plan.Changes, func(c engine.Change) bool { return !strings.HasSuffix(c.Operation, "check_status") })
	if onlyChecks && len(plan.own.Inputs)+len(d.labelChanges(plan.own)) == 0 { // stored inputs steer a later heal or scale
		return func(Result) error { return nil }, nil
	}
	run := &Run{Time: time.Now().UTC(), User: whoRuns(), Result: Unfinished, SavedID: plan.savedID}
	run.storedPlan, run.document.Revisions = plan.store()
	for _, pinned := range run.Pins { // going back to it takes the secrets of that later day
		pinned.Secrets, pinned.IDs = nil, nil
	}
	for _, change := range run.Changes[min(len(run.Changes), detailedChanges):] {
		delete(change, "fields")
	}
	dir := d.engine.Deployment().BlueprintDir
	if model, _ := plan.own.Target(); model != nil {
		dir = model.Dir
	}
	run.Commit = d.workspace.commitOf(ctx, dir)
	return func(result Result) error {
		switch run.Seconds = time.Since(run.Time).Seconds(); {
		case errors.Is(result.Err, engine.ErrInterrupted):
			run.Result = Interrupted
		case result.succeeded():
			run.Result = Succeeded
		default:
			run.Result = Failed
		}
		return d.writeRun(context.WithoutCancel(ctx), run)
	}, d.writeRun(ctx, run)
}

// recordEdit puts a change of the state alone into the history, once it is made.
func (d *Deployment) recordEdit(ctx context.Context, nodes []string, what string) error {
	run := &Run{Time: time.Now().UTC(), User: whoRuns(), Result: Succeeded, Commit: d.workspace.commitOf(ctx, d.engine.Deployment().BlueprintDir)}
	for _, node := range nodes {
		change := engine.Change{Node: node, Instance: node, Action: plugin.ActionUpdate, Reasons: []string{what}}
		if model, _, err := d.engine.Stored(); err == nil && model.Node(node) != nil {
			change.Type = model.Node(node).Types[0]
		}
		run.Changes = append(run.Changes, encodeChange(change))
	}
	return d.writeRun(ctx, run)
}

func (d *Deployment) writeRun(ctx context.Context, run *Run) (err error) {
	config := d.workspace.config
	if run.Command = config.LockLabel; config.Command != nil {
		run.Command = config.Command()
	}
	for _, change := range run.Changes {
		for _, part := range []string{"fields", "reasons", "resource"} {
			if change[part] != nil {
				change[part] = config.Hidden.RedactValue(change[part])
			}
		}
	}
	run.document.Body = run
	run.Number, err = d.store.WriteRun(ctx, run.Number, run.document)
	return err
}

// whoRuns prefers the person for whom a CI job runs.
func whoRuns() string {
	name := "unknown"
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	host, _ := os.Hostname() // it is only a courtesy
	return cmp.Or(os.Getenv("GITHUB_ACTOR"), os.Getenv("GITLAB_USER_LOGIN"), name+"@"+host)
}

// commitOf returns the git commit that a folder is at, or "".
func (w *Workspace) commitOf(ctx context.Context, dir string) string {
	ask, _ := w.commits.LoadOrStore(dir, sync.OnceValue(func() string {
		git := exec.CommandContext(ctx, "git", "rev-parse", "--verify", "--quiet", "HEAD")
		git.Dir, git.Env = dir, pluginEnvironment()
		commit, _ := git.Output() // there may be no git, no repository or no commit
		return strings.TrimSpace(string(commit))
	}))
	return ask.(func() string)()
}

// History returns a deployment's runs, oldest first: those numbered, or else all.
func (w *Workspace) History(ctx context.Context, name string, numbers ...int) ([]*Run, error) {
	w = cmp.Or(w.original, w)
	location, err := w.location(ctx, name)
	if err != nil {
		return nil, err
	}
	kept, err := state.Runs(ctx, location)
	if err != nil {
		return nil, err
	}
	for _, number := range numbers {
		if !slices.Contains(kept, number) {
			return nil, fmt.Errorf("deployment %q has no run %d in its history; `provision history` lists those that it has", name, number)
		}
	}
	if len(numbers) == 0 {
		numbers = kept
	}
	const together = 16
	runs := make([]*Run, len(numbers))
	reading, ctx := errgroup.WithContext(ctx)
	reading.SetLimit(together)
	for i, number := range numbers {
		run := &Run{Number: number, deployment: name}
		runs[i] = run
		reading.Go(func() (err error) {
			run.document, err = state.ReadRun(ctx, location, number, run, w.stateOptions())
			return err
		})
	}
	return runs, reading.Wait()
}

// lastRun returns the latest run that did more than call operations by name, or nil.
func (w *Workspace) lastRun(ctx context.Context, name string) (*Run, error) {
	w = cmp.Or(w.original, w)
	location, err := w.location(ctx, name)
	if err != nil {
		return nil, err
	}
	kept, err := state.Runs(ctx, location)
	for _, number := range slices.Backward(kept) {
		runs, err := w.History(ctx, name, number)
		if err != nil {
			return nil, err
		}
		if run := runs[0]; !slices.ContainsFunc(run.changes(), func(c engine.Change) bool { return c.Operation != "" }) {
			return run, nil
		}
	}
	return nil, err
}

// Revision returns the blueprint and the inputs of a run, and has components take theirs. It comes before the deployment is opened.
func (w *Workspace) Revision(ctx context.Context, name string, number int) (*Blueprint, error) {
	runs, err := w.History(ctx, name, number)
	if err != nil {
		return nil, err
	}
	if runs[0].document.Sealed {
		return nil, engine.ErrSealed
	}
	b, err := w.use(name, runs[0].storedPlan, runs[0].document.Revisions)
	if b == nil && err == nil {
		err = errors.New("it installed no blueprint; choose an install from `provision history`")
	}
	if err != nil {
		return nil, fmt.Errorf("run %d: %w", number, err)
	}
	return b, nil
}
