package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/fatih/color"

	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// display shows a run's events, which come from many goroutines.
type display interface {
	show(engine.Event)
}

// plainDisplay writes one line for each event, as text or JSON.
type plainDisplay struct{ *app }

func (a *app) newPlainDisplay() display { return plainDisplay{a} }

type eventJSON struct {
	Time      time.Time `json:"time"`
	Event     string    `json:"event"`
	Level     string    `json:"level,omitempty"`
	Node      string    `json:"node,omitempty"`
	Instance  string    `json:"instance,omitempty"`
	Step      string    `json:"step,omitempty"`
	Verb      string    `json:"verb,omitempty"`
	Target    string    `json:"target,omitempty"`
	Operation string    `json:"operation,omitempty"`
	Message   string    `json:"message,omitempty"`
	Seconds   float64   `json:"seconds,omitempty"`
}

func (a *app) printEventJSON(event eventJSON) {
	event.Message = a.hidden.Redact(event.Message)
	_ = a.log.json(event, false) // plain strings and numbers always encode
}

func (d plainDisplay) show(e engine.Event) {
	if (e.Kind == engine.Logged || e.Kind == engine.Waiting) && e.Level == plugin.LevelDebug && !d.flags.verbose {
		return
	}
	if d.flags.json {
		event := eventJSON{
			Time: e.Time, Event: string(e.Kind), Node: e.Node, Instance: e.Instance, Step: e.Verb, Verb: e.Change, Target: e.Target,
			Operation: e.Operation, Message: e.Message, Seconds: e.Elapsed.Seconds(),
		}
		if e.Message != "" {
			event.Level = e.Level.String()
		}
		d.printEventJSON(event)
	} else if d.flags.verbose || (e.Kind != engine.Operating && !repeatsStep(e)) {
		d.printEvent(e)
	}
}

// repeatsStep reports progress that says no more than the start of its step did.
func repeatsStep(e engine.Event) bool {
	return e.Kind == engine.Waiting && strings.HasPrefix(e.Message, verbOf(e.Verb).doing+" ")
}

func (a *app) printEvent(e engine.Event) {
	p := a.log
	doing, done := wordsFor(e.Step)
	text := p.clean(e.Message)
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
		p.linef("%s: %s", p.clean(e.Instance), strings.TrimRight(line, "\n"))
	}
}
