package engine

import (
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

// InputChange is an input, or a plugin's default, that differs from the last install's.
type InputChange struct {
	Name     string
	Old, New any
	// Hidden inputs come without their values.
	Hidden bool
	// ToDefault says that the last install was given it, and this run is not.
	ToDefault bool
	// Environment says that it is a default which a plugin took from its environment.
	Environment bool
}

// FallsBack ends the warning of an input that was left out. The caller knows how it could be given.
const FallsBack = "was given to the last install, and now falls back to its default"

// asInstalled returns the evaluator of a stored revision with its own inputs and the stored secrets.
func (e *Engine) asInstalled(r *revision, stored *state.Revision) *blueprint.Evaluator {
	installed, deployment := *r.evaluator, e.ledger.deployment()
	secrets := patched(deployment.Secrets, deployment.Generated)
	installed.Inputs = blueprint.ThawInputs(stored.Inputs)
	installed.Secret = func(name string) (string, bool) {
		value, found := secrets[name].(string)
		return value, found
	}
	return &installed
}

// inputChanges compares a revision's inputs with those that another was installed with.
func (r *revision) inputChanges(last *revision) (changes []InputChange, warnings blueprint.Diagnostics) {
	for _, name := range slices.Sorted(maps.Keys(r.model.Inputs)) {
		input, former := r.model.Inputs[name], last.model.Inputs[name]
		if former == nil {
			continue
		}
		before, wasGiven := last.installed.Inputs[name]
		after, isGiven := r.evaluator.Inputs[name]
		if !wasGiven {
			before = former.Default
		}
		if !isGiven {
			after = input.Default
		}
		if jsontree.Equal(before, after) || holdsMarker(before) {
			continue
		}
		change := InputChange{Name: name, Hidden: input.Hidden || former.Hidden, ToDefault: wasGiven && !isGiven}
		if !change.Hidden {
			change.Old, change.New = before, after
		}
		if changes = append(changes, change); change.ToDefault {
			warning := problem(input.Pos, "input %q %s", name, FallsBack)
			warning.Severity = blueprint.SeverityWarning
			warnings = append(warnings, warning)
		}
	}
	return changes, warnings
}
