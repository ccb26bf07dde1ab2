package view

import (
	"fmt"
	"strings"
	"time"

	"github.com/fatih/color"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/plugin"
)

type eventJSON struct {
	Time       time.Time `json:"time"`
	Event      string    `json:"event"`
	Level      string    `json:"level,omitempty"`
	Deployment string    `json:"deployment,omitempty"`
	Node       string    `json:"node,omitempty"`
	Instance   string    `json:"instance,omitempty"`
	Step       string    `json:"step,omitempty"`
	Verb       string    `json:"verb,omitempty"`
	Target     string    `json:"target,omitempty"`
	Operation  string    `json:"operation,omitempty"`
	Message    string    `json:"message,omitempty"`
	Seconds    float64   `json:"seconds,omitempty"`
}

func (v *View) printEventJSON(event eventJSON) {
	event.Message = v.hidden.Redact(event.Message)
	_ = v.Log.JSON(event, false) // plain strings and numbers always encode
}

// Watch returns the observer of a run's events, and a function to call when the
// run has ended. On a terminal it draws a progress display.
func (v *View) Watch(plan *engine.Plan) (observe func(engine.Event), done func()) {
	if !v.Log.terminal || v.JSON || len(plan.Changes) == 0 {
		return v.Event, func() {}
	}
	live := v.newLiveDisplay(len(plan.Changes))
	return live.show, live.close
}

// Stopping acknowledges an interrupt during a run.
func (v *View) Stopping() {
	v.Log.overwriteEcho()
	v.Note("Stopping: nothing new will start. Interrupt again to exit at once.")
}

// Event writes one line for an event. Many goroutines may call it.
func (v *View) Event(e engine.Event) {
	if (e.Kind == engine.Logged || e.Kind == engine.Waiting) && e.Level == plugin.LevelDebug && !v.Verbose {
		return
	}
	if v.JSON {
		event := eventJSON{
			Time: e.Time, Event: string(e.Kind), Node: e.Node, Instance: e.Instance, Step: e.Verb, Verb: e.Change, Target: e.Target,
			Deployment: e.Deployment, Operation: e.Operation, Message: e.Message, Seconds: e.Elapsed.Seconds(),
		}
		if e.Message != "" {
			event.Level = e.Level.String()
		}
		v.printEventJSON(event)
	} else if v.Verbose || (e.Kind != engine.Operating && !repeatsStep(e)) {
		v.printEvent(e)
	}
}

// repeatsStep reports progress that says no more than the start of its step did.
func repeatsStep(e engine.Event) bool {
	return e.Kind == engine.Waiting && strings.HasPrefix(e.Message, verbOf(e.Verb).doing+" ")
}

func (v *View) printEvent(e engine.Event) {
	p := v.Log
	doing, done := wordsFor(e.Step)
	text := p.Clean(e.Message)
	switch e.Kind {
	case engine.Started:
		text = doing
	case engine.Finished:
		text = fmt.Sprintf("%s in %s", p.paint(color.FgGreen, done), seconds(e.Elapsed))
	case engine.Failed:
		text = p.paint(color.FgRed, "failed: ") + text
	case engine.Operating:
		text = e.Operation
	case engine.Skipped:
		text = fmt.Sprintf("skipped %s: %s", e.Operation, text)
	default:
		if e.Level >= plugin.LevelWarning {
			text = p.paint(color.FgYellow, e.Level.String()+": ") + text
		}
	}
	for line := range strings.Lines(text) {
		p.Linef("%s: %s", p.Clean(within(e.Deployment, e.Instance)), strings.TrimRight(line, "\n"))
	}
}
