package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/pause"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Harm is a kind of change that a team may rule out.
type Harm string

// harms has the test of each.
var harms = map[Harm]func(engine.Change) bool{
	"data-loss": func(c engine.Change) bool { return c.LosesData },
	"outage":    func(c engine.Change) bool { return c.Disruptive },
	"replace":   func(c engine.Change) bool { return c.Action == plugin.ActionReplace && !c.External },
	"delete": func(c engine.Change) bool {
		return (c.Action == plugin.ActionDelete || c.Operation == "delete") && !c.Keeps
	},
}

// ParseHarms reads their names, with commas between. "none" is no harm.
func ParseHarms(text string) (parsed []Harm, _ error) {
	names := []string{"data-loss", "outage", "replace", "delete", "none"}
	for word := range strings.SplitSeq(text, ",") {
		if word = strings.TrimSpace(word); harms[Harm(word)] != nil {
			parsed = append(parsed, Harm(word))
		} else if word != "none" {
			return nil, fmt.Errorf("%q cannot be denied%s; choose from %s", word, spelling.Suggest(word, names), strings.Join(names, ", "))
		}
	}
	return parsed, nil
}

// deny refuses each change that does a harm which is ruled out by its own deployment, by this one, or by those above this one.
func (d *Deployment) deny(ctx context.Context, plan *engine.Plan) {
	denied := d.workspace.config.Deny
	if denied == nil || d.parent != nil {
		return
	}
	var own []Harm
	for above, depth := d, 0; above != nil && depth <= maxDepth; above, depth = above.holder(ctx), depth+1 {
		own = append(own, denied(above.Name())...)
	}
	said := map[string]bool{}
	for _, c := range plan.Changes {
		verb := c.Verb()
		if c.Operation != "" {
			verb += " " + c.Operation + " on"
		}
		for _, harm := range slices.Concat(own, denied(cmp.Or(c.Deployment, d.Name()))) {
			message := fmt.Sprintf("node %q: %s is denied, and the plan is to %s it; change the blueprint, or allow it for this run with --deny none",
				path.Join(c.Component, c.Node), harm, verb)
			if harms[harm](c) && !said[message] {
				plan.Refusals, said[message] = append(plan.Refusals, refusal(message)), true
			}
		}
	}
}

func refusal(message string) blueprint.Diagnostic {
	return blueprint.Diagnostic{Severity: blueprint.SeverityError, Message: message}
}

// lock opens a state for writing, and waits that long for another run to end.
func (w *Workspace) lock(ctx context.Context, location state.Location, patience time.Duration) (*state.Store, error) {
	for pauses, said := (pause.Backoff{Longest: 2 * time.Second}), false; ; said = true {
		store, err := state.Open(ctx, location, w.stateOptions())
		locked, isLocked := errors.AsType[*state.LockedError](err)
		if !isLocked || patience <= 0 {
			return store, err
		}
		if !said {
			w.log.Note("Waiting up to %s for the lock, which is held by %s.", patience, locked.Holder)
		}
		if !pauses.Pause(ctx, patience) {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
	}
}
