package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/gcp-provision/gcp-provision/internal/engine"
)

// printEnd reports a run, and returns the command's error.
func (s *session) printEnd(report *engine.Report, err error, outputs map[string]any) error {
	if report == nil {
		return err
	}
	if s.flags.json {
		if failure := s.out.json(s.resultJSON(report, err == nil, outputs), false); failure != nil {
			return errors.Join(err, failure)
		}
	} else {
		s.printReport(report, err == nil)
		s.printOutputs(outputs, false)
	}
	switch {
	case errors.Is(err, engine.ErrInterrupted) && s.command == "uninstall":
		return fmt.Errorf("%w; all that was in flight is on record, so run uninstall again to go on", err)
	case errors.Is(err, engine.ErrInterrupted):
		return fmt.Errorf("%w; all that was in flight is on record, so run %s again to go on, or uninstall to remove it all", err, s.resumption())
	case err != nil:
		return err
	case !report.Succeeded():
		return exitFailure
	default:
		return nil
	}
}

// resumption names the command that finishes this one.
func (s *session) resumption() string {
	if s.command == "run" {
		return "the workflow"
	}
	return s.command
}

func (s *session) printReport(report *engine.Report, completed bool) {
	p := s.log
	if len(report.Skipped) > 0 {
		names := make([]string, len(report.Skipped))
		for i, e := range report.Skipped {
			names[i] = e.Instance + " " + e.Operation
		}
		p.list("Skipped in this rehearsal:", ",", some(names))
	}
	s.printFailures("warning:", color.FgYellow, report.Ignored)
	ended := map[engine.Status][]string{}
	for _, change := range report.Changes {
		ended[change.Status] = append(ended[change.Status], change.Instance)
	}
	if completed && report.Succeeded() {
		if len(report.Changes) == 0 {
			p.linef("No changes.")
			return
		}
		tally := listCounts(countDone(report), func(v verb) string { return v.done })
		if left := len(ended[engine.StatusLeft]); left > 0 {
			tally = strings.TrimPrefix(fmt.Sprintf("%s, %d left in the state", tally, left), ", ")
		}
		p.linef("%s %s in %s.", p.paint(color.FgGreen, "Done:"), tally, seconds(report.Elapsed))
		s.printLongest(report.Longest)
		return
	}
	s.printFailures("error:", color.FgRed, report.Failed)
	counts := fmt.Sprintf("%d done, %d failed, %d not started", len(ended[engine.StatusDone]), len(ended[engine.StatusFailed]), len(ended[engine.StatusNotStarted]))
	if count := len(ended[engine.StatusInterrupted]); count > 0 {
		counts += fmt.Sprintf(", %d interrupted", count)
	}
	p.linef("%s %s.", p.paint(color.FgRed, "Incomplete:"), counts)
	for _, group := range []struct {
		title  string
		status engine.Status
	}{{"Done", engine.StatusDone}, {"Interrupted", engine.StatusInterrupted}, {"Not started", engine.StatusNotStarted}} {
		if names := ended[group.status]; len(names) > 0 {
			p.list("  "+group.title+":", ",", some(slices.Compact(names)))
		}
	}
	if completed {
		p.linef("Mend the cause, then run %s again.", s.resumption())
	}
}

// printFailures says each distinct error once, with the nodes that it struck.
func (s *session) printFailures(label string, shade color.Attribute, failures []engine.Outcome) {
	var messages []string
	struck := map[string][]engine.Outcome{}
	for _, failure := range failures {
		message := failure.Err.Error()
		if struck[message] == nil {
			messages = append(messages, message)
		}
		struck[message] = append(struck[message], failure)
	}
	for i, message := range messages {
		if i == maxNamed {
			s.log.linef("%s and %d more, shown above", s.log.paint(shade, label), len(messages)-i)
			break
		}
		who := strings.Join(some(instanceNames(struck[message])), ", ")
		if first := struck[message][0]; len(struck[message]) == 1 && first.Node != "" {
			who = fmt.Sprintf("node %q (%s)", first.Node, first.Instance)
		}
		s.log.linef("%s %s", s.log.paint(shade, label), s.log.clean(strings.TrimPrefix(who+": "+message, ": ")))
	}
}

func (s *session) printLongest(chain []engine.Outcome) {
	if len(chain) < 2 {
		return
	}
	links := make([]string, len(chain))
	for i, link := range chain {
		links[i] = link.Node + " " + seconds(link.Elapsed)
	}
	s.log.list("Longest chain:", " →", links)
}

func instanceNames(outcomes []engine.Outcome) []string {
	names := make([]string, len(outcomes))
	for i, outcome := range outcomes {
		names[i] = outcome.Instance
	}
	return slices.Compact(names)
}

// some returns the first few names, the last of them with the count of the rest.
func some(names []string) []string {
	if len(names) <= maxNamed {
		return names
	}
	return append(names[:maxNamed-1:maxNamed-1], fmt.Sprintf("%s and %d more", names[maxNamed-1], len(names)-maxNamed))
}
