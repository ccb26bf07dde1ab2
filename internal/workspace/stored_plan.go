package workspace

import (
	"errors"
	"maps"
	"path/filepath"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// pin is what one deployment of a stored plan installs.
type pin struct {
	// Dir is the blueprint's folder. A relative one starts at [Config.Home] if FromHome is set, and else at the working directory.
	Dir      string              `json:"dir"`
	FromHome bool                `json:"from_home,omitempty"`
	IDs      map[string][]string `json:"ids,omitempty"`
	Labels   state.Values        `json:"labels,omitempty"`
	Secrets  state.Values        `json:"secrets,omitempty"`

	revision *state.Revision
}

func (p *pin) thaw(home string) (*blueprint.Model, error) {
	dir := filepath.FromSlash(p.Dir)
	if p.FromHome {
		dir = filepath.Join(home, dir)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return blueprint.Thaw(p.revision.Model, dir)
}

// storedPlan is what a saved plan and a run of the history have in common. It lasts in users' files, so its JSON may only grow.
type storedPlan struct {
	Pins    map[string]*pin `json:"pins,omitempty"`
	Changes []state.Values  `json:"changes"`
}

// store returns a plan in that form, with the models that it installs.
func (p *Plan) store() (stored storedPlan, revisions map[string]*state.Revision) {
	stored.Pins, revisions = map[string]*pin{}, map[string]*state.Revision{}
	p.each(func(each *Plan) {
		model, inputs := each.own.Target()
		if model == nil {
			return
		}
		inputs = maps.Clone(inputs)
		maps.DeleteFunc(inputs, func(_ string, value any) bool { return !plugin.Known(value) }) // a child's, which its parent gives again
		revisions[each.of.Name()] = &state.Revision{Model: model.Freeze(), Inputs: blueprint.FreezeInputs(inputs)}
		pinned := &pin{IDs: each.own.NewIDs(), Labels: each.own.Labels, Secrets: each.of.engine.GivenSecrets()}
		pinned.Dir, pinned.FromHome = portable(model.Dir, each.of.workspace.config.Home)
		stored.Pins[each.of.Name()] = pinned
	})
	for _, c := range p.Changes {
		stored.Changes = append(stored.Changes, encodeChange(c))
	}
	return stored, revisions
}

// portable lets another checkout of a repository stand in for this one.
func portable(dir, home string) (_ string, relative bool) {
	home, _ = filepath.Abs(home) // without it, the path stays whole
	if below, err := filepath.Rel(home, dir); err == nil && filepath.IsLocal(below) {
		return filepath.ToSlash(below), true
	}
	return dir, false
}

// use has the workspace install a stored plan's models, and returns the named deployment's. It comes before any deployment is opened.
func (w *Workspace) use(name string, stored storedPlan, revisions map[string]*state.Revision) (*Blueprint, error) {
	for deployment, pinned := range stored.Pins {
		if pinned == nil || revisions[deployment] == nil {
			return nil, errors.New("it lacks one of its blueprints")
		}
		pinned.revision = revisions[deployment]
	}
	pinned := stored.Pins[name]
	if w.pins = stored.Pins; pinned == nil {
		return nil, nil
	}
	model, err := pinned.thaw(w.config.Home)
	return &Blueprint{Model: model, Inputs: blueprint.ThawInputs(pinned.revision.Inputs), Labels: pinned.Labels}, err
}

// unknownKey marks a value that is known only in the run.
const unknownKey = "$unknown"

// flagsOf names the marks of a change.
func flagsOf(c *engine.Change) map[string]*bool {
	return map[string]*bool{
		"new": &c.New, "machine": &c.Machine, "drift": &c.Drift, "create_first": &c.CreateFirst, "disruptive": &c.Disruptive,
		"loses_data": &c.LosesData, "loses_protection": &c.LosesProtection, "keeps": &c.Keeps, "external": &c.External,
	}
}

func textsOf(c *engine.Change) map[string]*string {
	return map[string]*string{
		"deployment": &c.Deployment, "component": &c.Component, "node": &c.Node, "instance": &c.Instance, "type": &c.Type,
		"operation": &c.Operation, "resource": &c.Resource,
	}
}

func encodeChange(c engine.Change) state.Values {
	encode := func(value any) any {
		return jsontree.Rewrite(value, func(part any, _ []string) (any, bool) {
			_, unknown := part.(plugin.Unknown)
			return state.Values{unknownKey: true}, unknown
		})
	}
	list := []any{}
	for _, f := range c.Fields {
		list = append(list, state.Values{"path": f.Path, "old": encode(f.Old), "new": encode(f.New), "drift": f.Drift, "replaces": f.Replaces, "reason": f.Reason})
	}
	encoded := state.Values{"action": c.Action.String(), "reasons": fields.FromTexts(c.Reasons), "fields": list}
	for name, text := range textsOf(&c) {
		encoded[name] = *text
	}
	for name, flag := range flagsOf(&c) {
		encoded[name] = *flag
	}
	maps.DeleteFunc(encoded, func(_ string, value any) bool { return fields.IsZero(value) })
	return encoded
}

func (s storedPlan) changes() (changes []engine.Change) {
	decode := func(value any) any {
		return jsontree.Rewrite(value, func(part any, _ []string) (any, bool) {
			return plugin.Unknown{}, fields.As[state.Values](part)[unknownKey] == true
		})
	}
	for _, encoded := range s.Changes {
		c := engine.Change{Reasons: fields.Texts(encoded["reasons"])}
		for action := range plugin.ActionDelete + 1 {
			if encoded["action"] == action.String() {
				c.Action = action
			}
		}
		for name, text := range textsOf(&c) {
			*text = fields.Text(encoded[name])
		}
		for name, flag := range flagsOf(&c) {
			*flag = encoded[name] == true
		}
		for _, f := range fields.Objects(encoded, "fields") {
			c.Fields = append(c.Fields, plugin.FieldChange{
				Path: fields.Text(f["path"]), Old: decode(f["old"]), New: decode(f["new"]), Drift: f["drift"] == true, Replaces: f["replaces"] == true, Reason: fields.Text(f["reason"]),
			})
		}
		changes = append(changes, c)
	}
	return changes
}
