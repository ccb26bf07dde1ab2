// Package inputs reads the loosely typed properties and inputs of an operation,
// and gathers what is wrong with them. Every built-in plugin reads through it.
package inputs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Reader reads values by dotted paths. Reading never fails: a value that is
// absent, unknown or of the wrong kind reads as the default, and the last is reported.
type Reader struct {
	Values fields.Object
	// prefix is the path of Values, for a reader of a section.
	prefix string
	*Log
}

// Log is what a reader, and those derived from it, have met.
type Log struct {
	Diagnostics []plugin.Diagnostic
	// Unknown are the inputs whose being unknown hides the very shape of a result.
	Unknown []string
	// Choices are the options of those among them that have only a few, and
	// Assumed is the option to try for one.
	Choices map[string][]string
	Assumed map[string]string
	// Skip, if set, picks problems that are not worth reporting.
	Skip func(level plugin.Level, input string) bool
}

// New returns a reader of values.
func New(values fields.Object) Reader { return Reader{Values: values, Log: &Log{}} }

// With returns a reader of other values, with the same log.
func (r Reader) With(values fields.Object) Reader { return Reader{Values: values, Log: r.Log} }

// Section returns a reader of a map input.
func (r Reader) Section(input string) Reader {
	return Reader{Values: r.Map(input), prefix: r.prefix + input + ".", Log: r.Log}
}

// Errorf reports a problem with an input or, for "", with the subject as a
// whole. A problem with a value that is not yet known is dropped.
func (r Reader) Errorf(input, format string, args ...any) {
	r.report(plugin.LevelError, input, "", format, args)
}

// Warnf is [Reader.Errorf] for a warning.
func (r Reader) Warnf(input, format string, args ...any) {
	r.report(plugin.LevelWarning, input, "", format, args)
}

// Rejectf is [Reader.Errorf] for a message that continues the input's name.
func (r Reader) Rejectf(input, format string, args ...any) {
	r.report(plugin.LevelError, input, r.prefix+input+" ", format, args)
}

// Cautionf is [Reader.Rejectf] for a warning.
func (r Reader) Cautionf(input, format string, args ...any) {
	r.report(plugin.LevelWarning, input, r.prefix+input+" ", format, args)
}

func (r Reader) report(level plugin.Level, input, start, format string, args []any) {
	message := start + fmt.Sprintf(format, args...)
	if r.Reported(message) || r.Skip != nil && r.Skip(level, input) || !fields.Known(fmt.Sprint(args...)) || !fields.Known(r.String(input)) {
		return
	}
	diagnostic := plugin.Diagnostic{Level: level, Message: message}
	if input != "" {
		diagnostic.Path = strings.Split(r.prefix+input, ".")
	}
	r.Diagnostics = append(r.Diagnostics, diagnostic)
}

// Reported reports whether a message is among the diagnostics.
func (l *Log) Reported(message string) bool {
	return slices.ContainsFunc(l.Diagnostics, func(d plugin.Diagnostic) bool { return d.Message == message })
}

// Err returns the errors reported so far, as one.
func (l *Log) Err() error {
	var messages []string
	for _, diagnostic := range l.Diagnostics {
		if diagnostic.Level == plugin.LevelError {
			messages = append(messages, diagnostic.Message)
		}
	}
	if len(messages) == 0 {
		return nil
	}
	return errors.New(strings.Join(messages, "; "))
}

// ReportTo adds the diagnostics that a proposal lacks to it.
func (l *Log) ReportTo(proposal *plugin.Proposal) {
	for _, diagnostic := range l.Diagnostics {
		if !(&Log{Diagnostics: proposal.Diagnostics}).Reported(diagnostic.Message) {
			proposal.Diagnostics = append(proposal.Diagnostics, diagnostic)
		}
	}
}
