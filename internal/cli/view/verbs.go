package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/gcp-provision/gcp-provision/internal/engine"
)

// verb is how a kind of change, or of step, is written.
type verb struct {
	name, doing, done string
	// sign and color draw it in a plan.
	sign  string
	color color.Attribute
}

// verbs are those of changes, in the order in which they are counted.
var verbs = []verb{
	{"create", "creating", "created", "+", color.FgGreen},
	{"use", "using", "used", "=", color.FgBlue},
	{"update", "updating", "updated", "~", color.FgYellow},
	{"replace", "replacing", "replaced", "±", color.FgMagenta},
	{"delete", "deleting", "deleted", "-", color.FgRed},
	{"release", "releasing", "released", "-", color.FgBlue},
	{"run", "running", "ran", ">", color.FgCyan},
}

func verbOf(name string) verb {
	if at := slices.IndexFunc(verbs, func(v verb) bool { return v.name == name }); at >= 0 {
		return verbs[at]
	}
	stem := strings.TrimSuffix(name, "e")
	return verb{name: name, doing: stem + "ing", done: stem + "ed"}
}

// wordsFor says what a step is doing, and has done.
func wordsFor(step engine.Step) (doing, done string) {
	object := step.Target
	if step.Change == "replace" && step.Verb == "delete" {
		object = "the old one"
	}
	v := verbOf(step.Word)
	return strings.TrimSpace(v.doing + " " + object), strings.TrimSpace(v.done + " " + object)
}

func countChanges(changes []engine.Change) map[string]int {
	counts := map[string]int{}
	for _, change := range changes {
		counts[change.Verb()]++
	}
	return counts
}

func countDone(report *engine.Report) map[string]int {
	counts := map[string]int{}
	for _, change := range report.Changes {
		if change.Status == engine.StatusDone {
			counts[change.Verb]++
		}
	}
	return counts
}

// listCounts writes counts by verb, each with the given form of it.
func listCounts(counts map[string]int, form func(verb) string) string {
	var parts []string
	for _, v := range verbs {
		if counts[v.name] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[v.name], form(v)))
		}
	}
	return strings.Join(parts, ", ")
}
