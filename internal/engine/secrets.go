package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

// shortSecrets warns of each secret that was read and is too short to hide.
func (l *ledger) shortSecrets() (found blueprint.Diagnostics) {
	for source := range l.short.Range {
		found = append(found, blueprint.Diagnostic{Severity: blueprint.SeverityWarning, Message: fmt.Sprintf(
			"%s has a value under four bytes, which is too short to hide inside a longer text; make it longer, or pass it as a plain input", source)})
	}
	return found
}

// dropUnusedSecrets takes from the state the named secrets that nothing could
// read any more. No operation may be running.
func (e *Engine) dropUnusedSecrets() durable {
	recorded := e.ledger.snapshot()
	wanted := func(string) bool { return true }
	if len(recorded.Deployment.Secrets)+len(recorded.Deployment.Generated) > 0 && !recorded.Sealed {
		names := e.wantedSecrets(recorded)
		wanted = func(name string) bool {
			return slices.ContainsFunc(names, func(pieces []string) bool { return secret.Joins(name, pieces) })
		}
	}
	return e.ledger.edit(func(tx *stateTx) {
		only := func(secrets state.Values) state.Values {
			secrets = maps.Clone(secrets)
			maps.DeleteFunc(secrets, func(name string, _ any) bool { return !wanted(name) })
			return secrets
		}
		before := tx.base.Deployment
		if given, generated := only(before.Secrets), only(before.Generated); len(given)+len(generated) < len(before.Secrets)+len(before.Generated) {
			tx.deployment().Secrets, tx.deployment().Generated = given, generated
		}
	})
}

// wantedSecrets is [blueprint.Evaluator.SecretNames] for all that a state holds.
func (e *Engine) wantedSecrets(recorded *state.State) (names [][]string) {
	anyName := [][]string{{"", ""}}
	inUse := map[string]bool{recorded.Deployment.Revision: true}
	for _, record := range recorded.Links {
		inUse[record.Revision] = true
	}
	for _, record := range recorded.Instances {
		inUse[record.Revision] = true
		// A key node with no key_name chooses the name of its secrets.
		if stem, found := record.Attributes["secret_key_name"].(string); found {
			names = append(names, []string{stem + "_private"}, []string{stem + "_public"})
		}
	}
	for id, stored := range recorded.Revisions {
		if !inUse[id] {
			continue
		}
		model, err := blueprint.Thaw(stored.Model, "")
		if err != nil {
			return anyName
		}
		for _, declared := range model.Plugins {
			if !declared.Builtin { // it may ask for a secret that the model does not name
				return anyName
			}
		}
		// The stored inputs count, since an override lasts for one command.
		evaluator := blueprint.Evaluator{Model: model, Inputs: blueprint.ThawInputs(stored.Inputs), Deployment: e.config.Environment.Deployment}
		names = append(names, evaluator.SecretNames()...)
	}
	return names
}
