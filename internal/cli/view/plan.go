package view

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

// Target is the deployment that a plan changes.
type Target struct {
	Deployment string
	Rehearsal  bool
}

// PlanResult is the whole output of the plan command.
func (v *View) PlanResult(target Target, plan *engine.Plan) error {
	if v.JSON {
		found := slices.Concat(plan.Warnings, plan.Refusals)
		if err := v.Out.JSON(v.planJSON(plan, found), true); err != nil {
			return err
		}
		v.Diagnostics(ErrorsOf(found))
		return nil
	}
	v.Diagnostics(plan.Warnings)
	if v.printPlan(v.Out, target, plan, true); len(plan.Changes)+len(plan.Refusals) == 0 {
		v.Out.Linef("No changes: the deployment is as the blueprint says.")
	}
	v.Diagnostics(plan.Refusals)
	return nil
}

// Plan shows a plan that is about to be applied. One that needs confirming is
// shown in full, and as text even beside JSON if someone is there to answer.
func (v *View) Plan(target Target, plan *engine.Plan, confirming, interactive bool) {
	if v.JSON {
		v.printPlanEvent(plan)
	}
	if !v.JSON || (confirming && interactive) {
		v.printPlan(v.Log, target, plan, confirming || v.Verbose)
	}
}

// printPlan writes a plan for people. Instances of a node that change alike are
// shown once. The fields of new resources are shown only if full is set.
func (v *View) printPlan(p *Printer, target Target, plan *engine.Plan, full bool) {
	provisional, width := provisionalIDs(plan), maxValueWidth
	if v.Verbose {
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
		p.Linef("%s", p.Clean(note))
	}
	p.Linef("%s", p.Clean(target.describe(plan)))
	p.Linef("%s %s.", p.paint(color.Bold, "Plan:"), listCounts(countChanges(plan), func(v verb) string { return "to " + v.name }))
}

func printInput(p *Printer, input engine.InputChange, width int) {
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
	p.Linef("%s %s: %s → %s%s", p.paint(color.FgYellow, "~ "+what), p.Clean(input.Name), before, after, note)
}

// describe says which deployment and projects a plan changes.
func (t Target) describe(plan *engine.Plan) string {
	projects := map[string]bool{}
	for _, c := range plan.Changes {
		projects[gcp.ParseRef(c.Resource).Project()] = true
	}
	delete(projects, "")
	text := fmt.Sprintf("Deployment %q", t.Deployment)
	if len(projects) > 0 {
		text += ", in " + strings.Join(slices.Sorted(maps.Keys(projects)), " and ")
	}
	if t.Rehearsal {
		text += ", as a rehearsal"
	}
	return text + "."
}

// provisionalIDs blanks the random ends of new instances' ids, which default
// names take, and which are only chosen by an install.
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

func printChange(p *Printer, alike []engine.Change, lines []string) {
	c, style := alike[0], verbOf(alike[0].Verb())
	name := c.Instance
	if len(alike) > 1 || c.New {
		name = c.Node
	}
	if len(alike) > 1 {
		name += fmt.Sprintf(" ×%d", len(alike))
	}
	heading := fmt.Sprintf("%s %s (%s)", p.paint(style.color, style.sign+" "+strings.TrimSpace(style.name+" "+c.Operation)), p.Clean(name), ShortType(c.Type))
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
		{c.CreateFirst, "the new one is created first", color.Faint},
		{c.Disruptive, outage, color.FgYellow},
		{c.LosesData, "loses data", color.FgRed},
		{c.LosesProtection, "loses protection", color.FgRed},
		{c.Keeps, "it stays in the cloud", color.Faint},
	} {
		if flag.set {
			heading += " " + p.paint(flag.color, "["+flag.text+"]")
		}
	}
	p.Linef("%s", heading)
	for _, line := range lines {
		p.Linef("    %s", line)
	}
	if len(alike) > 1 && !c.New && len(alike) <= maxNamed {
		names := make([]string, len(alike))
		for i, c := range alike {
			names[i] = c.Instance
		}
		p.Linef("    instances: %s", p.Clean(strings.Join(names, ", ")))
	}
}

// maxNamed is the most instances that a message lists by name.
const maxNamed = 10

// ShortType returns the last part of a type's dotted name.
func ShortType(name string) string {
	for _, prefix := range []string{"cloudify.nodes.gcp.", "cloudify.gcp.nodes."} { // some have dots, as IAM.Role has
		if short, found := strings.CutPrefix(name, prefix); found {
			return short
		}
	}
	return name[strings.LastIndex(name, ".")+1:]
}

func detailLines(p *Printer, c engine.Change, full bool, width int) []string {
	var lines []string
	for _, reason := range c.Reasons {
		lines = append(lines, p.Clean(reason))
	}
	for _, f := range c.Fields {
		if c.Action == plugin.ActionCreate && f.Old == nil && f.Reason == "" {
			if full {
				_, after := brief(p, nil, f.New, width)
				lines = append(lines, p.Clean(f.Path)+": "+after)
			}
			continue
		}
		before, after := brief(p, f.Old, f.New, width)
		line := fmt.Sprintf("%s: %s → %s", p.Clean(f.Path), before, after)
		if f.Drift && reflect.DeepEqual(f.Old, f.New) { // it is only reported
			line = p.Clean(f.Path) + ": " + after
		}
		var notes []string
		if before == after && !reflect.DeepEqual(f.Old, f.New) && inline(p.redact(f.Old)) != inline(f.Old) {
			notes = append(notes, "a secret in it changes")
		}
		if f.Drift {
			notes = append(notes, "drift")
		}
		if f.Replaces {
			notes = append(notes, "forces replacement")
		}
		if f.Reason != "" {
			notes = append(notes, p.Clean(f.Reason))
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
// the neighbourhood of the first difference.
func brief(p *Printer, oldValue, newValue any, width int) (before, after string) {
	write := func(value any) []rune {
		switch value := value.(type) {
		case nil:
			return []rune("(none)")
		case plugin.Unknown:
			return []rune(value.String())
		default:
			return []rune(strings.ReplaceAll(inline(p.redact(value)), linkPrefix, ""))
		}
	}
	// Of two resources in one collection, the names say it all.
	oldText, _ := p.redact(oldValue).(string)
	newText, _ := p.redact(newValue).(string)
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
