package view

import (
	"fmt"
	"slices"
	"time"

	"github.com/fatih/color"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

// diagnosticJSON is a diagnostic as --json writes it.
type diagnosticJSON struct {
	Severity blueprint.Severity `json:"severity"`
	File     string             `json:"file"`
	Line     int                `json:"line"`
	Column   int                `json:"column"`
	Message  string             `json:"message"`
}

func (v *View) diagnosticsJSON(found blueprint.Diagnostics) []diagnosticJSON {
	list := make([]diagnosticJSON, len(found))
	for i, d := range found {
		list[i] = diagnosticJSON{d.Severity, d.Pos.File, d.Pos.Line, d.Pos.Column, v.hidden.Redact(d.Message)}
	}
	return list
}

// ErrorsOf leaves out the warnings.
func ErrorsOf(found blueprint.Diagnostics) blueprint.Diagnostics {
	return slices.DeleteFunc(slices.Clone(found), func(d blueprint.Diagnostic) bool { return d.Severity != blueprint.SeverityError })
}

// Diagnostics prints each finding with the line that it is about.
func (v *View) Diagnostics(found blueprint.Diagnostics) {
	if v.JSON {
		for _, d := range v.diagnosticsJSON(found) {
			_ = v.Log.JSON(struct { // plain strings and numbers always encode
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
		severity := v.Log.paint(color.FgRed, "error:")
		if d.Severity == blueprint.SeverityWarning {
			severity = v.Log.paint(color.FgYellow, "warning:")
		}
		if d.Pos.File == "" {
			v.Log.Linef("%s %s", severity, v.Log.Clean(d.Message))
			continue
		}
		v.Log.Linef("%s: %s %s", v.Log.paint(color.Bold, d.Pos.String()), severity, v.Log.Clean(d.Message))
		if _, read := sources[d.Pos.File]; !read {
			sources[d.Pos.File] = v.quotable(d.Pos.File)
		}
		if lines := sources[d.Pos.File]; 0 < d.Pos.Line && d.Pos.Line <= len(lines) {
			v.quote(lines[d.Pos.Line-1], d.Pos)
		}
		var others []string
		for _, other := range alike[1:] {
			others = append(others, fmt.Sprintf("%s (line %d)", other.Node, other.Pos.Line))
		}
		if len(others) > 0 {
			v.Log.list("  The same for", ",", Abridge(others))
		}
	}
}

// foldRepeats groups the diagnostics that say the same of many nodes in one file,
// as one mistake in a shared gcp_config does. Any other is a group of one.
func foldRepeats(found blueprint.Diagnostics) (groups []blueprint.Diagnostics) {
	const many = 3
	finding := func(d blueprint.Diagnostic) blueprint.Diagnostic {
		return blueprint.Diagnostic{Severity: d.Severity, Pos: blueprint.Position{File: d.Pos.File}, Message: d.Detail()}
	}
	repeats := map[blueprint.Diagnostic]blueprint.Diagnostics{}
	for _, d := range found {
		if d.Node != "" && d.Pos.File != "" {
			repeats[finding(d)] = append(repeats[finding(d)], d)
		}
	}
	for _, d := range found {
		if alike := repeats[finding(d)]; len(alike) < many || d.Node == "" {
			groups = append(groups, blueprint.Diagnostics{d})
		} else if d == alike[0] {
			groups = append(groups, alike)
		}
	}
	return groups
}
