package view

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

type runJSON struct {
	Number  int            `json:"number"`
	Time    time.Time      `json:"time"`
	Seconds float64        `json:"seconds"`
	User    string         `json:"user"`
	Command string         `json:"command"`
	Commit  string         `json:"commit,omitempty"`
	Result  string         `json:"result"`
	Counts  map[string]int `json:"counts"`
	Inputs  any            `json:"inputs,omitempty"`
	Changes []changeJSON   `json:"changes,omitempty"`
}

func (v *View) runJSON(r *workspace.Run) runJSON {
	return runJSON{
		Number: r.Number, Time: r.Time, Seconds: r.Seconds, User: r.User, Command: v.hidden.Redact(r.Command), Commit: r.Commit, Result: r.Result,
		Counts: countChanges(r.Changed()),
	}
}

const (
	runTime     = "2006-01-02 15:04 MST"
	shortCommit = 8
)

// History lists a deployment's runs.
func (v *View) History(deployment string, runs []*workspace.Run) error {
	list, rows := []runJSON{}, [][]string{{"RUN", "WHEN", "WHO", "COMMIT", "RESULT", "CHANGES", "COMMAND"}}
	for _, r := range runs {
		list = append(list, v.runJSON(r))
		rows = append(rows, []string{
			strconv.Itoa(r.Number), r.Time.Format(runTime), r.User, r.Commit[:min(len(r.Commit), shortCommit)], r.Result, strconv.Itoa(len(r.Changes)),
			strings.Join(strings.Fields(strings.TrimPrefix(r.Command, "provision ")), " "),
		})
	}
	switch {
	case v.JSON:
		return v.Out.JSON(map[string]any{"deployment": deployment, "runs": list}, true)
	case len(runs) == 0:
		v.Note("Deployment %q has no history yet.", deployment)
	default:
		v.Out.Table(rows)
	}
	return nil
}

// Run shows one run, with its inputs and its changes.
func (v *View) Run(r *workspace.Run) error {
	p, inputs := v.Out, r.Inputs()
	if v.JSON {
		described := v.runJSON(r)
		described.Inputs, described.Changes = p.redact(inputs), v.changesJSON(r.Changed())
		return p.JSON(described, true)
	}
	p.Linef("Run %d, by %s, at %s: %s.", r.Number, p.Clean(r.User), r.Time.Format(runTime), p.Clean(r.Result))
	p.Linef("Command: %s", p.Clean(r.Command))
	if r.Commit != "" {
		p.Linef("Commit: %s", p.Clean(r.Commit))
	}
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		_, value := brief(p, nil, inputs[name], v.valueWidth())
		p.Linef("Input %s: %s", p.Clean(name), value)
	}
	changes := r.Changed()
	for i := range changes {
		changes[i].New = false // their ids are no longer provisional
	}
	v.printChanges(p, changes, true)
	return nil
}
