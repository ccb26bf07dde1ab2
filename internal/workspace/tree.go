package workspace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// part is the plan of a child, within its parent's.
type part struct {
	*Plan
	name string
	// idle says that it changes nothing, though it may have a new model to store. A preview is not the plan that is applied.
	idle, preview bool
	// updates says that the child was installed before.
	updates bool
}

// withChildren returns a deployment's own plan joined with those of its children, each after the change of its node.
func (d *Deployment) withChildren(own *engine.Plan) *Plan {
	plan := &Plan{Plan: new(*own), own: own, of: d}
	plan.Changes = nil
	join := func(ch child, joined part) {
		if plan.parts = append(plan.parts, joined); joined.preview {
			ch.node = joined.name
		}
		for _, c := range joined.Changes {
			c.Deployment, c.Component = cmp.Or(c.Deployment, joined.name), path.Join(ch.node, c.Component)
			plan.Changes = append(plan.Changes, c)
		}
		for _, input := range joined.Inputs {
			input.Name = ch.node + "/" + input.Name
			if plugin.Known(input.New) && !slices.ContainsFunc(plan.Inputs, func(listed engine.InputChange) bool { return reflect.DeepEqual(listed, input) }) {
				plan.Inputs = append(slices.Clip(plan.Inputs), input)
			}
		}
		plan.Warnings = slices.Concat(plan.Warnings, inComponent(ch.node, joined.Warnings))
		plan.Refusals = slices.Concat(plan.Refusals, inComponent(ch.node, joined.Refusals))
		for _, note := range joined.Notes {
			plan.Notes = append(slices.Clip(plan.Notes), fmt.Sprintf("In deployment %q: %s", joined.name, note))
		}
		for _, skipped := range joined.Uncompared {
			plan.Uncompared = append(slices.Clip(plan.Uncompared), ch.node+"/"+skipped)
		}
	}
	changing := map[*Plan]bool{}
	for _, c := range own.Changes {
		plan.Changes = append(plan.Changes, c)
		ch := d.family.child(c.Instance)
		if c.Action == plugin.ActionDelete || c.Operation != "" {
			ch.install = nil
		}
		if ch.removal != nil && c.Verb() != "release" {
			join(ch, part{Plan: ch.removal, name: ch.leaving.Name()})
		}
		if ch.install != nil {
			join(ch, part{Plan: ch.install, name: ch.Name(), updates: ch.installed()})
			changing[ch.install] = true
		}
		for _, key := range slices.Sorted(maps.Keys(ch.previews)) {
			if shown := ch.previews[key]; !changing[shown] {
				join(ch, part{Plan: shown, name: shown.of.Name(), preview: true})
				changing[shown] = true
			}
		}
	}
	if model, _ := own.Target(); model != nil {
		for _, ch := range d.family.all() {
			if ch.install != nil && !changing[ch.install] && len(ch.install.Changes) == 0 {
				join(ch, part{Plan: ch.install, name: ch.Name(), idle: true})
			}
		}
	}
	return plan
}

// each visits a plan and those of its descendants.
func (p *Plan) each(visit func(*Plan)) {
	visit(p)
	for _, joined := range p.parts {
		if !joined.preview {
			joined.each(visit)
		}
	}
}

// checkReaders refuses to uninstall a deployment that others go on reading, and names those who read a capability that changes.
func (d *Deployment) checkReaders(ctx context.Context, whole *Plan) (failure error) {
	planned := map[string]*Plan{}
	whole.each(func(p *Plan) { planned[p.of.Name()] = p })
	whole.each(func(p *Plan) {
		if !p.removes && len(p.own.Capabilities) == 0 || p.removes && !p.of.installed() {
			return
		}
		name := p.of.Name()
		readers, err := d.workspace.readers(ctx, name, p.own.Capabilities...)
		readers = slices.DeleteFunc(readers, func(reader string) bool {
			theirs := planned[reader]
			return theirs != nil && (!p.removes || theirs.removes || theirs.of.engine.Reads()[name] == nil)
		})
		switch failure = cmp.Or(failure, err); {
		case len(readers) == 0:
		case p.removes:
			whole.Refusals = append(whole.Refusals, refusal(fmt.Sprintf(
				"deployment %q is read by %s; uninstall those first, or install them without it", name, strings.Join(readers, ", "))))
		default:
			whole.Notes = append(whole.Notes, fmt.Sprintf("The capabilities %s of deployment %q change. They are read by %s; install those again afterwards.",
				strings.Join(p.own.Capabilities, ", "), name, strings.Join(readers, ", ")))
		}
	})
	return failure
}

// checkUsers refuses a replacement that starts by deleting what another deployment of the tree uses as an external
// resource. GCP would refuse that deletion, after others had already been made.
func checkUsers(whole *Plan) {
	if len(whole.parts) == 0 {
		return
	}
	users := map[string]string{}
	whole.each(func(p *Plan) {
		for _, record := range p.of.Records() {
			if link := fields.Text(record.Attributes["selfLink"]); record.Claim == "" && link != "" && !p.removes {
				users[string(gcp.ParseRef(link))] = fmt.Sprintf("node %q of deployment %q", record.Node, p.of.Name())
			}
		}
	})
	whole.each(func(p *Plan) {
		claims := map[string]string{}
		for _, record := range p.of.Records() {
			claims[record.Key] = record.Claim
		}
		for _, c := range p.own.Changes {
			user := users[claims[c.Instance]]
			if c.Action == plugin.ActionReplace && !c.CreateFirst && !c.Keeps && user != "" && !strings.HasSuffix(user, fmt.Sprintf(" %q", p.of.Name())) {
				whole.Refusals = append(whole.Refusals, refusal(fmt.Sprintf(
					"node %q of deployment %q must be deleted to be replaced, and %s uses it; add the new one as another node and move its users there first, or take them out for one install",
					c.Node, p.of.Name(), user)))
			}
		}
	})
}
