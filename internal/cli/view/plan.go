package view

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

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
	// Removal says that the plan is that of an uninstall.
	Removal bool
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
		v.Out.Linef("%s", target.unchanged(plan))
	}
	v.Diagnostics(plan.Refusals)
	return nil
}

func (t Target) unchanged(plan *engine.Plan) string {
	switch {
	case t.Removal:
		return "No changes: nothing is installed."
	case len(plan.Remaining)+len(plan.Uncompared) > 0:
		return "No changes in what was compared."
	}
	return "No changes: the deployment is as the blueprint says."
}

// Outdated shows how a saved plan differs from what is needed now.
func (v *View) Outdated(saved, now []engine.Change) {
	if v.JSON {
		_ = v.Log.JSON(map[string]any{"time": time.Now(), "event": "outdated", "saved": v.changesJSON(saved), "now": v.changesJSON(now)}, false) // shown values always encode
		return
	}
	if len(saved) > 0 {
		v.Log.Linef("In the saved plan, but not as needed now:")
		v.printChanges(v.Log, withPlaces(saved, now), true)
	}
	if len(now) > 0 {
		v.Log.Linef("Needed now, but not in the saved plan:")
		v.printChanges(v.Log, withPlaces(now, saved), true)
	}
}

// withPlaces names the resource of each change whose counterpart has another, since no field need show that.
func withPlaces(changes, others []engine.Change) []engine.Change {
	theirs := map[string]string{}
	for _, c := range others {
		theirs[within(c.Deployment, c.Instance)] = c.Resource
	}
	changes = slices.Clone(changes)
	for i, c := range changes {
		if other := theirs[within(c.Deployment, c.Instance)]; other != "" && c.Resource != "" && other != c.Resource {
			changes[i].Reasons = append([]string{"at " + c.Resource}, c.Reasons...)
		}
	}
	return changes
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

// printPlan writes a plan for people.
func (v *View) printPlan(p *Printer, target Target, plan *engine.Plan, full bool) {
	for _, input := range plan.Inputs {
		printInput(p, input, v.valueWidth())
	}
	v.printChanges(p, plan.Changes, full)
	for _, note := range notesOf(plan) {
		p.Linef("%s", p.Clean(note))
	}
	if len(plan.Changes) > 0 {
		p.Linef("%s", p.Clean(target.describe(plan)))
		p.Linef("%s %s.", p.paint(color.Bold, "Plan:"), toDo(plan.Changes))
	}
}

func toDo(changes []engine.Change) string {
	return listCounts(countChanges(changes), func(v verb) string { return "to " + v.name })
}

// notesOf adds to a plan's notes what it leaves out.
func notesOf(plan *engine.Plan) []string {
	notes := slices.Clip(plan.Notes)
	if len(plan.Remaining) > 0 {
		var nodes []string
		for _, c := range plan.Remaining {
			nodes = append(nodes, c.Node)
		}
		slices.Sort(nodes)
		notes = append(notes, fmt.Sprintf("What remains for a run without --only: %s (%s).", toDo(plan.Remaining), strings.Join(Abridge(slices.Compact(nodes)), ", ")))
	}
	if len(plan.Uncompared) > 0 {
		notes = append(notes, fmt.Sprintf("Could not be compared without the state's key: %s.", strings.Join(plan.Uncompared, ", ")))
	}
	return notes
}

func (v *View) valueWidth() int {
	if v.Verbose {
		return math.MaxInt
	}
	return maxValueWidth
}

// printChanges shows once the instances of a node that change alike. The fields of new resources are shown only if full is set.
func (v *View) printChanges(p *Printer, changes []engine.Change, full bool) {
	provisional := provisionalIDs(changes)
	details := func(c engine.Change) []string {
		lines := detailLines(p, c, full, v.valueWidth())
		for i, line := range lines {
			lines[i] = provisional.Replace(line)
		}
		return lines
	}
	for len(changes) > 0 {
		first, alike := changes[0], 1
		lines := details(first)
		for alike < len(changes) && sameHeading(first, changes[alike]) && slices.Equal(lines, details(changes[alike])) {
			alike++
		}
		printChange(p, changes[:alike], lines)
		changes = changes[alike:]
	}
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
func provisionalIDs(changes []engine.Change) *strings.Replacer {
	var pairs []string
	for _, c := range changes {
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
	heading := fmt.Sprintf("%s %s (%s)", p.paint(style.color, style.sign+" "+strings.TrimSpace(style.name+" "+c.Operation)), p.Clean(within(c.Component, name)), p.Clean(ShortType(c.Type)))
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

// within puts the component or the deployment that a name belongs to before it, if that is a child.
func within(child, name string) string {
	if child == "" {
		return name
	}
	return child + "/" + name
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
