package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fatih/color"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
)

// diagnosticJSON is a diagnostic as --json writes it.
type diagnosticJSON struct {
	Severity blueprint.Severity `json:"severity"`
	File     string             `json:"file"`
	Line     int                `json:"line"`
	Column   int                `json:"column"`
	Message  string             `json:"message"`
}

func (a *app) diagnosticsJSON(found blueprint.Diagnostics) []diagnosticJSON {
	list := make([]diagnosticJSON, len(found))
	for i, d := range found {
		list[i] = diagnosticJSON{d.Severity, d.Pos.File, d.Pos.Line, d.Pos.Column, a.hidden.Redact(d.Message)}
	}
	return list
}

func errorsOf(found blueprint.Diagnostics) blueprint.Diagnostics {
	return slices.DeleteFunc(slices.Clone(found), func(d blueprint.Diagnostic) bool { return d.Severity != blueprint.SeverityError })
}

func (a *app) printError(err error) {
	if found, is := errors.AsType[blueprint.Diagnostics](err); is {
		a.printDiagnostics(found)
		return
	}
	message := err.Error()
	if errors.Is(err, engine.ErrNotInstalled) {
		message = a.absence()
	}
	if a.flags.json {
		a.printEventJSON(eventJSON{Time: time.Now(), Event: "error", Level: "error", Message: message})
	} else {
		a.log.linef("%s %s", a.log.paint(color.FgRed, "error:"), a.log.clean(message))
	}
}

// note tells the user something that is no result.
func (a *app) note(format string, args ...any) {
	if a.flags.json {
		a.printEventJSON(eventJSON{Time: time.Now(), Event: "note", Level: "info", Message: fmt.Sprintf(format, args...)})
	} else {
		a.log.linef(format, args...)
	}
}

// warn is for what has no place in a file.
func (a *app) warn(format string, args ...any) {
	a.printDiagnostics(blueprint.Diagnostics{{Severity: blueprint.SeverityWarning, Message: fmt.Sprintf(format, args...)}})
}

func (a *app) printDiagnostics(found blueprint.Diagnostics) {
	if a.flags.json {
		for _, d := range a.diagnosticsJSON(found) {
			_ = a.log.json(struct { // plain strings and numbers always encode
				Time  time.Time `json:"time"`
				Event string    `json:"event"`
				diagnosticJSON
			}{time.Now(), "diagnostic", d}, false)
		}
		return
	}
	sources := map[string][]string{}
	for _, alike := range foldRepeats(found) {
		d := alike[0]
		severity := a.log.paint(color.FgRed, "error:")
		if d.Severity == blueprint.SeverityWarning {
			severity = a.log.paint(color.FgYellow, "warning:")
		}
		if d.Pos.File == "" {
			a.log.linef("%s %s", severity, a.log.clean(d.Message))
			continue
		}
		a.log.linef("%s: %s %s", a.log.paint(color.Bold, d.Pos.String()), severity, a.log.clean(d.Message))
		if _, read := sources[d.Pos.File]; !read {
			sources[d.Pos.File] = a.quotable(d.Pos.File)
		}
		if lines := sources[d.Pos.File]; 0 < d.Pos.Line && d.Pos.Line <= len(lines) {
			a.quote(lines[d.Pos.Line-1], d.Pos)
		}
		var others []string
		for _, other := range alike[1:] {
			others = append(others, fmt.Sprintf("%s (line %d)", other.Node, other.Pos.Line))
		}
		if len(others) > 0 {
			a.log.list("  The same for", ",", some(others))
		}
	}
}

// foldRepeats groups the diagnostics that say the same of many nodes in one file,
// as one fault in a shared gcp_config does. Any other is a group of one.
func foldRepeats(found blueprint.Diagnostics) (groups []blueprint.Diagnostics) {
	const many = 3
	fault := func(d blueprint.Diagnostic) blueprint.Diagnostic {
		return blueprint.Diagnostic{Severity: d.Severity, Pos: blueprint.Position{File: d.Pos.File}, Message: d.Detail()}
	}
	repeats := map[blueprint.Diagnostic]blueprint.Diagnostics{}
	for _, d := range found {
		if d.Node != "" && d.Pos.File != "" {
			repeats[fault(d)] = append(repeats[fault(d)], d)
		}
	}
	for _, d := range found {
		if alike := repeats[fault(d)]; len(alike) < many || d.Node == "" {
			groups = append(groups, blueprint.Diagnostics{d})
		} else if d == alike[0] {
			groups = append(groups, alike)
		}
	}
	return groups
}
