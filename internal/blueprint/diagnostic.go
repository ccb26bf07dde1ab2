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

// Diagnostic is one finding. Its message names the node and the fix, and never
// holds a secret's value.
type Diagnostic struct {
	Severity Severity
	Pos      Position
	Message  string
	// Node is set if the message is headed by a node's name.
	Node string
}

func heading(node string) string { return fmt.Sprintf("node %q: ", node) }

// NodeError returns an error about a node.
func NodeError(node string, pos Position, format string, args ...any) Diagnostic {
	return Diagnostic{Severity: SeverityError, Pos: pos, Node: node, Message: heading(node) + fmt.Sprintf(format, args...)}
}

// Detail is the message without the node's name, so that findings about
// different nodes can be compared.
func (d Diagnostic) Detail() string { return strings.TrimPrefix(d.Message, heading(d.Node)) }

// Restates reports whether d says what an earlier finding did of the same node,
// with at most a property's path in between.
func (d Diagnostic) Restates(earlier Diagnostic) bool {
	return d.Message == earlier.Message || d.Node != "" && d.Node == earlier.Node && strings.HasSuffix(d.Message, ": "+earlier.Detail())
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

// about sets Node on what is reported of a node until end is called. A fault of
// its type, found meanwhile, is not the node's.
func (ds *Diagnostics) about(node string) (end func()) {
	first := len(*ds)
	return func() {
		for i := first; i < len(*ds); i++ {
			if d := &(*ds)[i]; strings.HasPrefix(d.Message, heading(node)) {
				d.Node = node
			}
		}
	}
}

func (ds *Diagnostics) errorf(pos Position, format string, args ...any) {
	ds.add(Diagnostic{Severity: SeverityError, Pos: pos, Message: fmt.Sprintf(format, args...)})
}

func (ds *Diagnostics) add(failure Diagnostic) {
	// However many warnings came first, an error is kept.
	if count := len(*ds); count < maxFindings || (*ds)[count-1].Severity != SeverityError {
		*ds = append(*ds, failure)
	}
}

func (ds *Diagnostics) warnf(pos Position, format string, args ...any) {
	if len(*ds) < maxFindings {
		*ds = append(*ds, Diagnostic{Severity: SeverityWarning, Pos: pos, Message: fmt.Sprintf(format, args...)})
	}
}
