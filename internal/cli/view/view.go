// Package view renders all that the provision command prints, as text or as JSON.
package view

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/fatih/color"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// View writes results to Out, and everything else to Log.
type View struct {
	Out, Log      *Printer
	JSON, Verbose bool
	// MayHoldSecrets reports the files whose lines a diagnostic must not quote.
	MayHoldSecrets func(path string) bool

	hidden *secret.Set
}

// New returns a view that redacts the secrets in hidden.
func New(out, log *os.File, hidden *secret.Set) *View {
	return &View{Out: newPrinter(out, hidden), Log: newPrinter(log, hidden), hidden: hidden}
}

// Error prints the error that ended a command.
func (v *View) Error(err error) {
	switch found, is := errors.AsType[blueprint.Diagnostics](err); {
	case is:
		v.Diagnostics(found)
	case v.JSON:
		v.printEventJSON(eventJSON{Time: time.Now(), Event: "error", Level: "error", Message: err.Error()})
	default:
		v.Log.Linef("%s %s", v.Log.paint(color.FgRed, "error:"), v.Log.Clean(err.Error()))
	}
}

// Note prints a message that is not a result.
func (v *View) Note(format string, args ...any) {
	if v.JSON {
		v.printEventJSON(eventJSON{Time: time.Now(), Event: "note", Level: "info", Message: fmt.Sprintf(format, args...)})
	} else {
		v.Log.Linef(format, args...)
	}
}

// Warn prints a warning that has no position in a file.
func (v *View) Warn(format string, args ...any) {
	v.Diagnostics(blueprint.Diagnostics{{Severity: blueprint.SeverityWarning, Message: fmt.Sprintf(format, args...)}})
}

// PluginOutput returns a writer that shows what a plugin prints.
func (v *View) PluginOutput(name string) io.Writer { return pluginOutput{v, name} }

type pluginOutput struct {
	view *View
	name string
}

func (o pluginOutput) Write(text []byte) (int, error) {
	for line := range strings.Lines(strings.TrimSpace(o.view.Log.Clean(string(text)))) {
		o.view.Note("%s: %s", o.name, strings.TrimSpace(line))
	}
	return len(text), nil
}
