package blueprint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Position is a place in a file. Line and Column start at 1, and are 0 where
// they are not known.
type Position struct {
	// File is the path as the user would type it, or a URL.
	File         string
	Line, Column int
}

func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Severity says whether a diagnostic stops a run.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Diagnostic is one finding. Its message names the node and the mend, and never
// holds a secret's value.
type Diagnostic struct {
	Severity Severity
	Pos      Position
	Message  string
}

func (d Diagnostic) String() string {
	if d.Pos.File == "" {
		return fmt.Sprintf("%s: %s", d.Severity, d.Message)
	}
	return fmt.Sprintf("%s: %s: %s", d.Pos, d.Severity, d.Message)
}

// Diagnostics are all the findings of one pass.
type Diagnostics []Diagnostic

// HasErrors reports whether any finding is more than a warning.
func (ds Diagnostics) HasErrors() bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return d.Severity == SeverityError })
}

// Sorted returns the findings in order of position, without duplicates.
func (ds Diagnostics) Sorted() Diagnostics {
	sorted := slices.Clone(ds)
	slices.SortFunc(sorted, func(a, b Diagnostic) int {
		return cmp.Or(
			cmp.Compare(a.Pos.File, b.Pos.File),
			cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Column, b.Pos.Column),
			cmp.Compare(a.Severity, b.Severity),
			cmp.Compare(a.Message, b.Message),
		)
	})
	return slices.Compact(sorted)
}

// Error gives one finding a line.
func (ds Diagnostics) Error() string {
	lines := make([]string, 0, len(ds))
	for _, d := range ds.Sorted() {
		lines = append(lines, d.String())
	}
	return strings.Join(lines, "\n")
}

func (ds *Diagnostics) errorf(pos Position, format string, args ...any) {
	// However many warnings came first, an error is kept.
	if count := len(*ds); count < maxFindings || (*ds)[count-1].Severity != SeverityError {
		*ds = append(*ds, Diagnostic{SeverityError, pos, fmt.Sprintf(format, args...)})
	}
}

func (ds *Diagnostics) warnf(pos Position, format string, args ...any) {
	if len(*ds) < maxFindings {
		*ds = append(*ds, Diagnostic{SeverityWarning, pos, fmt.Sprintf(format, args...)})
	}
}
