package view

import (
	"fmt"
	"math"
	"slices"

	"github.com/fatih/color"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
)

// Takeover shows what a deployment is about to own, what stays unlike the blueprint, and
// what an install would then change. Beside JSON, it does so only for someone who is asked.
func (v *View) Takeover(target Target, t *engine.Takeover, asking bool) {
	p, width := v.Out, maxValueWidth
	if v.JSON && !asking {
		return
	} else if v.JSON {
		p = v.Log
	}
	if v.Verbose {
		width = math.MaxInt
	}
	for _, taken := range t.Instances {
		line := fmt.Sprintf("%s %s (%s)", p.paint(color.FgGreen, "+ take over"), p.Clean(taken.Instance), ShortType(taken.Type))
		if taken.Already {
			line = fmt.Sprintf("= already has %s (%s)", p.Clean(taken.Instance), ShortType(taken.Type))
		}
		if taken.Resource != "" {
			line += ": " + p.Clean(taken.Resource)
		}
		p.Linef("%s", line)
		for _, kept := range taken.Kept {
			values := ""
			if shown, wanted := brief(p, kept.Old, kept.New, width); kept.Old != nil || kept.New != nil {
				values = fmt.Sprintf(": %s, in place of %s", shown, wanted)
			}
			p.Linef("    keeps %s%s %s", p.Clean(kept.Path), values, p.paint(color.Faint, "("+p.Clean(kept.Reason)+")"))
		}
	}
	if slices.ContainsFunc(t.Instances, func(taken engine.TakenInstance) bool { return len(taken.Kept) > 0 }) {
		p.Linef("What is kept stays so until the blueprint changes there, or the resource is replaced.")
	}
	if len(t.Next.Changes) == 0 {
		p.Linef("The next install would change nothing.")
	} else {
		p.Linef("The next install would then make these changes:")
		v.printPlan(p, target, t.Next, v.Verbose)
	}
	v.Diagnostics(asWarnings(t.Next.Refusals))
	if owned := countOwned(t); owned > 0 {
		p.Linef("Deployment %q will own %s, to update and delete like any that it made.", target.Deployment, Plural(owned, "resource"))
	}
}

// asWarnings is for refusals that will stop a later command, and not this one.
func asWarnings(found blueprint.Diagnostics) blueprint.Diagnostics {
	found = slices.Clone(found)
	for n := range found {
		found[n].Severity = blueprint.SeverityWarning
	}
	return found
}

func countOwned(t *engine.Takeover) (count int) {
	for _, taken := range t.Instances {
		if taken.Resource != "" && !taken.Already {
			count++
		}
	}
	return count
}

type takenJSON struct {
	Node     string      `json:"node"`
	Instance string      `json:"instance"`
	Type     string      `json:"type"`
	Resource string      `json:"resource,omitempty"`
	Already  bool        `json:"already,omitempty"`
	Kept     []fieldJSON `json:"kept"`
}

// TakeoverResult says that a takeover is recorded, with any advice.
func (v *View) TakeoverResult(target Target, t *engine.Takeover, advice string) error {
	switch {
	case v.JSON:
		instances := make([]takenJSON, len(t.Instances))
		for n, taken := range t.Instances {
			shown := v.changeJSON(engine.Change{Resource: taken.Resource, Fields: taken.Kept})
			instances[n] = takenJSON{taken.Node, taken.Instance, taken.Type, shown.Resource, taken.Already, shown.Fields}
		}
		return v.Out.JSON(map[string]any{
			"deployment": target.Deployment, "instances": instances, "plan": v.planJSON(t.Next, slices.Concat(t.Warnings, t.Next.Refusals)),
		}, true)
	case !t.Changes():
		v.Out.Linef("Nothing to do: deployment %q has taken that over already.", target.Deployment)
	default:
		if v.Out.Linef("Taken over. Nothing was changed in the cloud."); advice != "" {
			v.Out.Linef("%s", advice)
		}
	}
	return nil
}
