package engine

import (
	"maps"
	"reflect"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// UseCredentials lets stored revisions sign in with the present inputs. The key
// that made a resource may be revoked by the time that it is deleted.
func (e *Engine) UseCredentials(inputs map[string]any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.present = inputs
	clear(e.revisions)
}

// OverrideInputs lays inputs over the stored ones, for a command that takes no
// blueprint: new credentials, say, or another deletion policy.
func (e *Engine) OverrideInputs(given map[string]blueprint.Given) error {
	id := e.ledger.deployment().Revision
	if len(given) == 0 || id == "" {
		return nil
	}
	current, err := e.storedRevision(id)
	if err != nil {
		return err
	}
	inputs, found := current.model.BindInputs(given, true)
	if found = slices.DeleteFunc(found, func(d blueprint.Diagnostic) bool { return d.Severity != blueprint.SeverityError }); len(found) > 0 {
		return found
	}
	e.reopen(e.ledger.revision(id).Inputs, func(name string) (string, bool) {
		text, isText := inputs[name].(string)
		return text, isText && current.model.Inputs[name].Hidden
	})
	e.mu.Lock()
	defer e.mu.Unlock()
	e.overrides = inputs
	clear(e.revisions)
	return nil
}

// inputsFor returns the inputs of a stored model, as this command has them.
func (e *Engine) inputsFor(model *blueprint.Model, stored map[string]any) map[string]any {
	inputs := map[string]any{}
	maps.Copy(inputs, stored)
	for name := range model.Inputs {
		if value, given := e.overrides[name]; given {
			inputs[name] = value
		}
	}
	return inputs
}

// renewal returns a stored revision's evaluator with the present value of each
// input that is hidden or holds a secret, or nil if none of those has changed.
func (e *Engine) renewal(stored *blueprint.Evaluator) *blueprint.Evaluator {
	renewed, changed := *stored, false
	renewed.Inputs = maps.Clone(stored.Inputs)
	for name, declared := range stored.Model.Inputs {
		if value := e.present[name]; value != nil && !reflect.DeepEqual(value, stored.Inputs[name]) && (declared.Hidden || e.holdsSecret(value)) {
			renewed.Inputs[name], changed = value, true
		}
	}
	if !changed {
		return nil
	}
	return &renewed
}

// credentialName matches names such as auth, private_key and db_password.
var credentialName = lazy.Compile(`(?i)(^|_)(auth|credentials?|key|pass(word|wd)?|secret|token)(_|$)`)

// withCredentials takes from the present value what has a credential's name.
// All else may say which thing to delete, and so stays as it was.
func withCredentials(name string, stored, present any) any {
	if credentialName.MatchString(name) && present != nil {
		return present
	}
	entries, isMap := stored.(map[string]any)
	if !isMap {
		return stored
	}
	presentEntries, _ := present.(map[string]any)
	merged := make(map[string]any, len(entries))
	for key, value := range entries {
		merged[key] = withCredentials(key, value, presentEntries[key])
	}
	return merged
}

func (e *Engine) holdsSecret(value any) (found bool) {
	jsontree.EachLeaf(value, func(leaf any) {
		text, isText := leaf.(string)
		found = found || (isText && e.config.Hidden.Holds(text))
	})
	return found
}
