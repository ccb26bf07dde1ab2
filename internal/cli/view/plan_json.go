package view

import (
	"time"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/plugin"
)

type planJSON struct {
	Inputs      []inputJSON      `json:"inputs"`
	Counts      map[string]int   `json:"counts"`
	Changes     []changeJSON     `json:"changes"`
	Diagnostics []diagnosticJSON `json:"diagnostics"`
	Notes       []string         `json:"notes,omitempty"`
	Remaining   []changeJSON     `json:"remaining,omitempty"`
	Uncompared  []string         `json:"uncompared,omitempty"`
}

type inputJSON struct {
	Name        string `json:"name"`
	Old         any    `json:"old"`
	New         any    `json:"new"`
	Hidden      bool   `json:"hidden,omitempty"`
	ToDefault   bool   `json:"to_default,omitempty"`
	Environment bool   `json:"environment,omitempty"`
}

type changeJSON struct {
	Deployment      string      `json:"deployment,omitempty"`
	Component       string      `json:"component,omitempty"`
	Node            string      `json:"node"`
	Instance        string      `json:"instance"`
	Type            string      `json:"type"`
	Action          string      `json:"action"`
	Verb            string      `json:"verb"`
	Operation       string      `json:"operation,omitempty"`
	Resource        string      `json:"resource,omitempty"`
	Reasons         []string    `json:"reasons,omitempty"`
	Fields          []fieldJSON `json:"fields"`
	Drift           bool        `json:"drift,omitempty"`
	CreateFirst     bool        `json:"create_first,omitempty"`
	Disruptive      bool        `json:"disruptive,omitempty"`
	LosesData       bool        `json:"loses_data,omitempty"`
	Keeps           bool        `json:"keeps,omitempty"`
	External        bool        `json:"external,omitempty"`
	LosesProtection bool        `json:"loses_protection,omitempty"`
}

type fieldJSON struct {
	Path     string `json:"path"`
	Old      any    `json:"old"`
	New      any    `json:"new"`
	Unknown  bool   `json:"unknown,omitempty"`
	Drift    bool   `json:"drift,omitempty"`
	Replaces bool   `json:"replaces,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

func (v *View) planJSON(plan *engine.Plan, found blueprint.Diagnostics) planJSON {
	described := planJSON{
		Inputs: []inputJSON{}, Counts: countChanges(plan.Changes), Changes: v.changesJSON(plan.Changes), Diagnostics: v.diagnosticsJSON(found),
		Remaining: v.changesJSON(plan.Remaining), Uncompared: plan.Uncompared,
	}
	for _, c := range plan.Inputs {
		described.Inputs = append(described.Inputs, inputJSON{c.Name, v.Out.redact(c.Old), v.Out.redact(c.New), c.Hidden, c.ToDefault, c.Environment})
	}
	for _, note := range notesOf(plan) {
		described.Notes = append(described.Notes, v.hidden.Redact(note))
	}
	return described
}

func (v *View) changesJSON(changes []engine.Change) []changeJSON {
	described := make([]changeJSON, len(changes))
	for i, change := range changes {
		described[i] = v.changeJSON(change)
	}
	return described
}

// printPlanEvent is how a changing command shows its plan with --json.
func (v *View) printPlanEvent(plan *engine.Plan) {
	for _, note := range plan.Notes {
		v.Note("%s", note)
	}
	_ = v.Log.JSON(struct { // shown values always encode
		Time  time.Time `json:"time"`
		Event string    `json:"event"`
		planJSON
	}{time.Now(), "plan", v.planJSON(plan, plan.Refusals)}, false)
}

func (v *View) changeJSON(c engine.Change) changeJSON {
	described := changeJSON{
		Node: c.Node, Instance: c.Instance, Type: c.Type, Action: c.Action.String(), Resource: v.hidden.Redact(c.Resource),
		Fields: []fieldJSON{}, Drift: c.Drift, CreateFirst: c.CreateFirst, Disruptive: c.Disruptive, LosesData: c.LosesData, Keeps: c.Keeps,
		Verb: c.Verb(), Operation: c.Operation, External: c.External, LosesProtection: c.LosesProtection, Deployment: c.Deployment, Component: c.Component,
	}
	for _, reason := range c.Reasons {
		described.Reasons = append(described.Reasons, v.hidden.Redact(reason))
	}
	for _, f := range c.Fields {
		described.Fields = append(described.Fields, fieldJSON{
			Path: v.hidden.Redact(f.Path), Old: v.Out.redact(f.Old), New: v.Out.redact(f.New), Unknown: !plugin.Known(f.New),
			Drift: f.Drift, Replaces: f.Replaces, Reason: v.hidden.Redact(f.Reason),
		})
	}
	return described
}
