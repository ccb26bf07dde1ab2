package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fatih/color"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/twin"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

// Rehearsal is how a run on a twin went.
type Rehearsal struct {
	Succeeded bool
	// Plan and Report are nil if it did not get that far. Refusals or Err then say why.
	Plan     *engine.Plan
	Report   *engine.Report
	Refusals blueprint.Diagnostics
	Err      error
	Timeline workspace.Timeline

	Copied   int
	Gaps     []twin.Gap
	StandIns []string
}

// RehearsedPlan shows a plan that is about to be tried on a twin.
func (v *View) RehearsedPlan(target Target, plan *engine.Plan) {
	if v.JSON {
		v.printPlanEvent(plan)
	} else {
		v.printPlan(v.Out, target, plan, v.Verbose)
	}
}

// StandIns lists what a sandbox has made up.
func (v *View) StandIns(names []string) {
	switch {
	case len(names) == 0:
	case v.JSON:
		_ = v.Log.JSON(map[string]any{"time": time.Now(), "event": "stand_ins", "resources": v.redactAll(names)}, false) // strings always encode
	default:
		v.Log.section("Stand-ins, made up for this rehearsal:", names)
	}
}

func (v *View) redactAll(texts []string) []string {
	redacted := make([]string, len(texts))
	for i, text := range texts {
		redacted[i] = v.hidden.Redact(text)
	}
	return redacted
}

func (p *Printer) section(title string, lines []string) {
	if len(lines) > 0 {
		p.Linef("%s", p.paint(color.Bold, title))
	}
	for _, line := range lines {
		p.Linef("  %s", strings.ReplaceAll(p.Clean(line), "\n", "\n    "))
	}
}

// Rehearsal prints the result of the rehearse command.
func (v *View) Rehearsal(r *Rehearsal) error {
	report := cmp.Or(r.Report, &engine.Report{})
	if v.JSON {
		return v.Out.JSON(v.rehearsalJSON(r, report), true)
	}
	var order, down, failed, notStarted, skipped []string
	for i, step := range r.Timeline.Steps {
		doing, done := wordsFor(step.Step)
		if step.Kind == engine.Failed {
			done = "failed while " + doing
			failed = append(failed, within(step.Deployment, step.Instance)+": "+step.Message)
		}
		order = append(order, fmt.Sprintf("%d. %s: %s", i+1, within(step.Deployment, step.Instance), done))
	}
	for _, outcome := range report.Failed {
		if outcome.Instance == "" { // it belongs to no step
			failed = append(failed, outcome.Err.Error())
		}
	}
	for _, outage := range r.Timeline.Outages {
		down = append(down, within(outage.Deployment, outage.Instance)+": "+describeOutage(outage))
	}
	for _, change := range report.Changes {
		if change.Status == engine.StatusNotStarted {
			notStarted = append(notStarted, within(change.Deployment, change.Instance)+": "+change.Verb)
		}
	}
	for _, event := range report.Skipped {
		skipped = append(skipped, within(event.Deployment, event.Instance)+": "+event.Operation)
	}
	p := v.Out
	p.section("Order of the changes:", order)
	p.section("Down meanwhile:", down)
	p.section("Failed:", failed)
	p.section("Not started:", notStarted)
	p.section("Skipped in this rehearsal:", skipped)
	p.section("Stand-ins, made up for this rehearsal:", r.StandIns)
	p.section("Not copied, so the real run may differ:", describeGaps(r.Gaps))
	switch copied := fmt.Sprintf("Copied from the project: %d. Nothing real was changed.", r.Copied); {
	case !r.Succeeded:
		p.Linef("%s %s", p.paint(color.FgRed, "The rehearsal failed."), copied)
	case len(order) == 0:
		p.Linef("%s %s", p.paint(color.FgGreen, "No changes."), copied)
	case len(down) == 0:
		p.Linef("%s %s", p.paint(color.FgGreen, "The rehearsal succeeded, with nothing down."), copied)
	default:
		p.Linef("%s %s", p.paint(color.FgGreen, "The rehearsal succeeded."), copied)
	}
	return nil
}

// describeGaps says each reason once, after all that it applies to.
func describeGaps(gaps []twin.Gap) (lines []string) {
	gaps = slices.SortedStableFunc(slices.Values(gaps), func(a, b twin.Gap) int { return strings.Compare(a.Why, b.Why) })
	for i, gap := range gaps {
		if lines = append(lines, gap.What); i == len(gaps)-1 || gaps[i+1].Why != gap.Why {
			lines = append(lines, "  "+gap.Why)
		}
	}
	return lines
}

func describeOutage(o workspace.Outage) string {
	switch {
	case o.Replaced && o.Until == 0:
		return fmt.Sprintf("deleted in step %d, and left down", o.From)
	case o.Replaced:
		return fmt.Sprintf("deleted in step %d, and back with step %d", o.From, o.Until)
	case o.Until == 0:
		return fmt.Sprintf("disrupted in step %d, and may be left down", o.From)
	case o.Until == o.From:
		return fmt.Sprintf("disrupted during step %d", o.From)
	}
	return fmt.Sprintf("disrupted in step %d, and back with step %d", o.From, o.Until)
}

// rehearsalJSON is an install's result, and more.
type rehearsalJSON struct {
	resultJSON
	Error     string       `json:"error,omitempty"`
	Plan      planJSON     `json:"plan"`
	Order     []stepJSON   `json:"order"`
	Down      []outageJSON `json:"down"`
	Copied    int          `json:"copied"`
	NotCopied []gapJSON    `json:"not_copied"`
	StandIns  []string     `json:"stand_ins"`
}

type stepJSON struct {
	outcomeJSON
	Failed bool `json:"failed"`
}

type outageJSON struct {
	Deployment string `json:"deployment,omitempty"`
	Node       string `json:"node"`
	Instance   string `json:"instance"`
	Resource   string `json:"resource,omitempty"`
	Replaced   bool   `json:"replaced"`
	From       int    `json:"from"`
	Until      int    `json:"until,omitempty"`
	LeftDown   bool   `json:"left_down"`
}

type gapJSON struct {
	What string `json:"what"`
	Why  string `json:"why"`
}

func (v *View) rehearsalJSON(r *Rehearsal, report *engine.Report) rehearsalJSON {
	plan := cmp.Or(r.Plan, &engine.Plan{})
	described := rehearsalJSON{
		resultJSON: v.resultJSON(report, r.Succeeded, nil), Plan: v.planJSON(plan, slices.Concat(plan.Warnings, r.Refusals)),
		Order: []stepJSON{}, Down: []outageJSON{}, Copied: r.Copied, NotCopied: []gapJSON{}, StandIns: v.redactAll(r.StandIns),
	}
	if r.Err != nil {
		described.Error = v.hidden.Redact(r.Err.Error())
	}
	for _, e := range r.Timeline.Steps {
		step := outcomeJSON{Deployment: e.Deployment, Node: e.Node, Instance: e.Instance, Step: e.Verb, Verb: e.Change, Message: v.hidden.Redact(e.Message)}
		described.Order = append(described.Order, stepJSON{step, e.Kind == engine.Failed})
	}
	for _, o := range r.Timeline.Outages {
		described.Down = append(described.Down, outageJSON{o.Deployment, o.Node, o.Instance, v.hidden.Redact(o.Resource), o.Replaced, o.From, o.Until, o.Until == 0})
	}
	for _, gap := range r.Gaps {
		described.NotCopied = append(described.NotCopied, gapJSON{v.hidden.Redact(gap.What), v.hidden.Redact(gap.Why)})
	}
	return described
}
