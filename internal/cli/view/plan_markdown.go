package view

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/engine"
)

// maxMarkdownBlock keeps a plan within the 65,536 characters of a comment on GitHub.
const maxMarkdownBlock = 30000

// PlanMarkdown writes a plan for a pull request. All of the users' text is inside code blocks, where it stays text.
func (v *View) PlanMarkdown(target Target, plan *engine.Plan) {
	summary := target.unchanged(plan)
	if len(plan.Changes) > 0 {
		summary = "**Plan:** " + toDo(plan.Changes) + "."
	} else if len(plan.Refusals) > 0 {
		summary = "No plan could be made."
	}
	v.Out.Raw(fmt.Sprintf("### Deployment `%s`\n\n%s\n", target.Deployment, summary))
	for _, harm := range []struct {
		words string
		does  func(engine.Change) bool
	}{
		{"Loses data", func(c engine.Change) bool { return c.LosesData }},
		{"Loses protection", func(c engine.Change) bool { return c.LosesProtection }},
		{"Causes an outage", func(c engine.Change) bool { return c.Disruptive }},
		{"Undoes drift", func(c engine.Change) bool { return c.Drift }},
	} {
		if count := len(plan.Changes) - len(slices.DeleteFunc(slices.Clone(plan.Changes), harm.does)); count > 0 {
			v.Out.Raw(fmt.Sprintf("\n- **%s:** %s\n", harm.words, Plural(count, "change")))
		}
	}
	if len(plan.Refusals) > 0 {
		v.Out.Raw("\n**It is refused, and cannot be applied.**\n")
		v.Diagnostics(plan.Refusals)
	}
	v.codeBlock("text", func(into *View) { into.Diagnostics(slices.Concat(plan.Refusals, plan.Warnings)) })
	v.codeBlock("diff", func(into *View) { into.printPlan(into.Out, target, plan, true) })
}

// codeBlock writes what a function prints, inside a fence that is longer than any in it.
func (v *View) codeBlock(language string, write func(into *View)) {
	var written strings.Builder
	into := *v
	into.Out = &Printer{hidden: v.hidden, sink: &written}
	into.Log = into.Out
	write(&into)
	text, fence := written.String(), "```"
	if len(text) > maxMarkdownBlock {
		text = text[:strings.LastIndex(text[:maxMarkdownBlock], "\n")+1] + "… and more; run provision plan for all of it\n"
	}
	for _, run := range regexp.MustCompile("`{3,}").FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	if text != "" {
		v.Out.Raw("\n" + fence + language + "\n" + text + fence + "\n")
	}
}
