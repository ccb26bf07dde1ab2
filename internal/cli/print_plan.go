package cli

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// printPlan writes a plan for people. Instances of a node that change alike are
// shown once. What new objects are made with is shown only in full.
func (a *app) printPlan(p *printer, plan *engine.Plan, full bool) {
	provisional, width := provisionalIDs(plan), maxValueWidth
	if a.flags.verbose {
		width = math.MaxInt
	}
	for _, input := range plan.Inputs {
		printInput(p, input, width)
	}
	if len(plan.Changes) == 0 {
		return
	}
	details := func(c engine.Change) []string {
		lines := detailLines(p, c, full, width)
		for i, line := range lines {
			lines[i] = provisional.Replace(line)
		}
		return lines
	}
	for changes := plan.Changes; len(changes) > 0; {
		first, alike := changes[0], 1
		lines := details(first)
		for alike < len(changes) && sameHeading(first, changes[alike]) && slices.Equal(lines, details(changes[alike])) {
			alike++
		}
		printChange(p, changes[:alike], lines)
		changes = changes[alike:]
	}
	for _, note := range plan.Notes {
		p.linef("%s", p.clean(note))
	}
	p.linef("%s", p.clean(a.whereTo(plan)))
	p.linef("%s %s.", p.paint(color.Bold, "Plan:"), listCounts(countChanges(plan), func(v verb) string { return "to " + v.name }))
}

func printInput(p *printer, input engine.InputChange, width int) {
	what, note := "input", ""
	before, after := brief(p, input.Old, input.New, width)
	if input.Hidden {
		before, after = "(hidden)", "(hidden)"
	}
	if input.ToDefault {
		note = " (its default)"
	} else if input.Environment {
		what, note = "default", " (from the environment)"
	}
	p.linef("%s %s: %s → %s%s", p.paint(color.FgYellow, "~ "+what), p.clean(input.Name), before, after, note)
}

// whereTo says which deployment and projects a plan changes.
func (a *app) whereTo(plan *engine.Plan) string {
	projects := map[string]bool{}
	for _, c := range plan.Changes {
		projects[gcp.ParseRef(c.Resource).Project()] = true
	}
	delete(projects, "")
	text := fmt.Sprintf("Deployment %q", a.flags.deployment)
	if len(projects) > 0 {
		text += ", in " + strings.Join(slices.Sorted(maps.Keys(projects)), " and ")
	}
	if a.flags.rehearsal() {
		text += ", as a rehearsal"
	}
	return text + "."
}

// provisionalIDs blanks the random ends of new instances' ids, which default
// names take, and which are only fixed by an install.
func provisionalIDs(plan *engine.Plan) *strings.Replacer {
	var pairs []string
	for _, c := range plan.Changes {
		if c.New {
			pairs = append(pairs, c.Instance[strings.LastIndex(c.Instance, "_")+1:], "??????")
		}
	}
	return strings.NewReplacer(pairs...)
}

func sameHeading(a, b engine.Change) bool {
	a.Instance, a.Resource, a.Fields = b.Instance, b.Resource, b.Fields
	return reflect.DeepEqual(a, b)
}

func printChange(p *printer, alike []engine.Change, lines []string) {
	c, style := alike[0], verbOf(alike[0].Verb())
	name := c.Instance
	if len(alike) > 1 || c.New {
		name = c.Node
	}
	if len(alike) > 1 {
		name += fmt.Sprintf(" ×%d", len(alike))
	}
	heading := fmt.Sprintf("%s %s (%s)", p.paint(style.color, style.sign+" "+strings.TrimSpace(style.name+" "+c.Operation)), p.clean(name), shortType(c.Type))
	outage := "outage"
	if c.Machine {
		outage = "stops the VM"
	}
	for _, flag := range []struct {
		set   bool
		text  string
		color color.Attribute
	}{
		{c.Drift, "drift", color.FgCyan},
		{c.CreateFirst, "the new one is made first", color.Faint},
		{c.Disruptive, outage, color.FgYellow},
		{c.LosesData, "loses data", color.FgRed},
		{c.LosesProtection, "loses protection", color.FgRed},
		{c.Keeps, "it stays in the cloud", color.Faint},
	} {
		if flag.set {
			heading += " " + p.paint(flag.color, "["+flag.text+"]")
		}
	}
	p.linef("%s", heading)
	for _, line := range lines {
		p.linef("    %s", line)
	}
	if len(alike) > 1 && !c.New && len(alike) <= maxNamed {
		names := make([]string, len(alike))
		for i, c := range alike {
			names[i] = c.Instance
		}
		p.linef("    instances: %s", p.clean(strings.Join(names, ", ")))
	}
}

// maxNamed is the most instances that a message lists by name.
const maxNamed = 10

func shortType(name string) string { return name[strings.LastIndex(name, ".")+1:] }

func detailLines(p *printer, c engine.Change, full bool, width int) []string {
	var lines []string
	for _, reason := range c.Reasons {
		lines = append(lines, p.clean(reason))
	}
	for _, f := range c.Fields {
		if c.Action == plugin.ActionCreate && f.Old == nil {
			if full {
				_, after := brief(p, nil, f.New, width)
				lines = append(lines, p.clean(f.Path)+": "+after)
			}
			continue
		}
		before, after := brief(p, f.Old, f.New, width)
		line := fmt.Sprintf("%s: %s → %s", p.clean(f.Path), before, after)
		var notes []string
		if before == after && !reflect.DeepEqual(f.Old, f.New) && inline(p.shown(f.Old)) != inline(f.Old) {
			notes = append(notes, "a secret in it changes")
		}
		if f.Drift {
			notes = append(notes, "drift")
		}
		if f.Replaces {
			notes = append(notes, "forces replacement")
		}
		if f.Reason != "" {
			notes = append(notes, p.clean(f.Reason))
		}
		if len(notes) > 0 {
			line += " " + p.paint(color.Faint, "("+strings.Join(notes, "; ")+")")
		}
		lines = append(lines, line)
	}
	return lines
}

const maxValueWidth = 160

// linkPrefix is the part of a resource's URL that tells a reader nothing.
const linkPrefix = "https://www.googleapis.com/compute/v1/"

// brief writes two values so that their difference shows: long ones are cut to
// the neighbourhood of the first place where they part.
func brief(p *printer, oldValue, newValue any, width int) (before, after string) {
	write := func(value any) []rune {
		switch value := value.(type) {
		case nil:
			return []rune("(none)")
		case plugin.Unknown:
			return []rune(value.String())
		default:
			return []rune(strings.ReplaceAll(inline(p.shown(value)), linkPrefix, ""))
		}
	}
	// Of two resources in one collection, the names say it all.
	oldText, _ := p.shown(oldValue).(string)
	newText, _ := p.shown(newValue).(string)
	if at := strings.LastIndex(oldText, "/") + 1; strings.HasPrefix(oldText, linkPrefix) && strings.HasPrefix(newText, oldText[:at]) {
		oldValue, newValue = "…/"+oldText[at:], "…/"+newText[at:]
	}
	a, b := write(oldValue), write(newValue)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	cut := func(text []rune) string {
		if skip := same - width/4; skip > 0 && max(len(a), len(b)) > width {
			text = append([]rune("…"), text[skip:]...)
		}
		return runewidth.Truncate(string(text), width, "…")
	}
	return cut(a), cut(b)
}
