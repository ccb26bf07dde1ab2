package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/gcp-provision/gcp-provision/internal/engine"
)

// Report prints how a run ended, and the outputs. A run is completed unless an
// error stopped it as a whole; retry names what to run again after a failure.
func (v *View) Report(report *engine.Report, completed bool, outputs engine.Outputs, retry string) error {
	defer v.warnOfOutputs(outputs)
	if v.JSON {
		return v.Out.JSON(v.resultJSON(report, completed, outputs.Values), false)
	}
	v.printReport(report, completed, retry)
	v.printOutputs(outputs.Values, false)
	return nil
}

func (v *View) printReport(report *engine.Report, completed bool, retry string) {
	p := v.Log
	if len(report.Skipped) > 0 {
		names := make([]string, len(report.Skipped))
		for i, e := range report.Skipped {
			names[i] = within(e.Deployment, e.Instance) + " " + e.Operation
		}
		p.list("Skipped in this rehearsal:", ",", Abridge(names))
	}
	v.printFailures("warning:", color.FgYellow, report.Ignored)
	ended := map[engine.Status][]string{}
	for _, change := range report.Changes {
		ended[change.Status] = append(ended[change.Status], within(change.Deployment, change.Instance))
	}
	if completed && report.Succeeded() {
		if len(report.Changes) == 0 {
			p.Linef("No changes.")
			return
		}
		tally := listCounts(countDone(report), func(v verb) string { return v.done })
		if left := len(ended[engine.StatusLeft]); left > 0 {
			tally = strings.TrimPrefix(fmt.Sprintf("%s, %d left in the state", tally, left), ", ")
		}
		p.Linef("%s %s in %s.", p.paint(color.FgGreen, "Done:"), tally, seconds(report.Elapsed))
		v.printLongest(report.Longest)
		return
	}
	v.printFailures("error:", color.FgRed, report.Failed)
	counts := fmt.Sprintf("%d done, %d failed, %d not started", len(ended[engine.StatusDone]), len(ended[engine.StatusFailed]), len(ended[engine.StatusNotStarted]))
	if count := len(ended[engine.StatusInterrupted]); count > 0 {
		counts += fmt.Sprintf(", %d interrupted", count)
	}
	p.Linef("%s %s.", p.paint(color.FgRed, "Incomplete:"), counts)
	for _, group := range []struct {
		title  string
		status engine.Status
	}{{"Done", engine.StatusDone}, {"Interrupted", engine.StatusInterrupted}, {"Not started", engine.StatusNotStarted}} {
		if names := ended[group.status]; len(names) > 0 {
			p.list("  "+group.title+":", ",", Abridge(slices.Compact(names)))
		}
	}
	if completed {
		p.Linef("Fix the cause, then run %s again.", retry)
	}
}

// printFailures says each distinct error once, with the nodes that it affected.
func (v *View) printFailures(label string, shade color.Attribute, failures []engine.Outcome) {
	var messages []string
	affected := map[string][]engine.Outcome{}
	for _, failure := range failures {
		message := failure.Err.Error()
		if affected[message] == nil {
			messages = append(messages, message)
		}
		affected[message] = append(affected[message], failure)
	}
	for i, message := range messages {
		if i == maxNamed {
			v.Log.Linef("%s and %d more, shown above", v.Log.paint(shade, label), len(messages)-i)
			break
		}
		who := strings.Join(Abridge(instanceNames(affected[message])), ", ")
		if first := affected[message][0]; len(affected[message]) == 1 && first.Node != "" {
			who = fmt.Sprintf("node %q (%s)", first.Node, within(first.Deployment, first.Instance))
		}
		v.Log.Linef("%s %s", v.Log.paint(shade, label), v.Log.Clean(strings.TrimPrefix(who+": "+message, ": ")))
	}
}

func (v *View) printLongest(chain []engine.Outcome) {
	if len(chain) < 2 {
		return
	}
	links := make([]string, len(chain))
	for i, link := range chain {
		links[i] = link.Node + " " + seconds(link.Elapsed)
	}
	v.Log.list("Longest chain:", " →", links)
}

func instanceNames(outcomes []engine.Outcome) []string {
	names := make([]string, len(outcomes))
	for i, outcome := range outcomes {
		names[i] = within(outcome.Deployment, outcome.Instance)
	}
	return slices.Compact(names)
}

// Abridge returns the first few names, the last of them with the count of the rest.
func Abridge(names []string) []string {
	if len(names) <= maxNamed {
		return names
	}
	return append(names[:maxNamed-1:maxNamed-1], fmt.Sprintf("%s and %d more", names[maxNamed-1], len(names)-maxNamed))
}
