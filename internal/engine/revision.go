package engine

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// revision is a model with its inputs. A record names the revision that
// last installed it, so that it is removed the way it was made.
type revision struct {
	// id is empty until the revision is stored.
	id        string
	model     *blueprint.Model
	evaluator *blueprint.Evaluator
	// renewal, if set, evaluates credentials in its place.
	renewal *blueprint.Evaluator
	// installed evaluates a stored revision as it was, whatever this command was given.
	installed *blueprint.Evaluator
	// defaults are those of [state.Deployment].
	defaults map[string]plugin.Values
	// inherits says that those hold before it is stored.
	inherits bool
}

func (e *Engine) newRevision(id string, model *blueprint.Model, inputs map[string]any) *revision {
	for name, input := range model.Inputs {
		if input.Hidden {
			e.config.Hidden.Add(inputs[name])
		}
	}
	return &revision{id: id, model: model, evaluator: &blueprint.Evaluator{
		Model: model, Inputs: inputs, Deployment: e.config.Environment.Deployment,
		Others: e.config.Others, Secret: e.ledger.secret, Hide: e.config.Hidden.Add, Holds: e.config.Hidden.Holds,
		Short: func(source string) { e.ledger.short.Store(source, true) },
	}}
}

// storedRevision thaws a revision, once.
func (e *Engine) storedRevision(id string) (*revision, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if known := e.revisions[id]; known != nil {
		return known, nil
	}
	stored := e.ledger.revision(id)
	if stored == nil {
		return nil, fmt.Errorf("the state is damaged: it lacks model %q", id)
	}
	model, err := blueprint.Thaw(stored.Model, e.ledger.deployment().BlueprintDir)
	if err != nil {
		return nil, fmt.Errorf("read the stored model: %w", err)
	}
	thawed := e.newRevision(id, model, e.inputsFor(model, blueprint.ThawInputs(stored.Inputs)))
	thawed.installed, thawed.defaults = e.asInstalled(thawed, stored), e.ledger.deployment().Defaults
	thawed.renewal, e.revisions[id] = e.renewal(thawed.evaluator), thawed
	return thawed, nil
}

// eval evaluates one property or operation input.
func (r *revision) eval(name string, tree any, scope blueprint.Scope) (any, error) {
	value, err := r.evaluator.Eval(tree, scope)
	if err != nil || r.renewal == nil {
		return value, err
	}
	present, _ := r.renewal.Eval(tree, scope) // one that fails renews nothing
	return withCredentials(name, value, present), nil
}

// currentRevision returns the model that the last install converged on.
func (e *Engine) currentRevision() (*revision, error) {
	id := e.ledger.deployment().Revision
	if id == "" {
		return nil, ErrNotInstalled
	}
	return e.storedRevision(id)
}

// store gives the revision its id, and adds it to the batch unless it is the
// deployment's already. The id is random since a digest would let the inputs
// be guessed.
func (r *revision) store(tx *stateTx) error {
	frozen := &state.Revision{Model: r.model.Freeze(), Inputs: blueprint.FreezeInputs(r.evaluator.Inputs)}
	current := tx.base.Deployment.Revision
	if stored := tx.base.Revisions[current]; stored != nil {
		before, err := json.Marshal(stored)
		if err != nil {
			return fmt.Errorf("encode the stored model: %w", err)
		}
		now, err := json.Marshal(frozen)
		if err != nil {
			return fmt.Errorf("encode the model: %w", err)
		}
		if bytes.Equal(before, now) {
			r.id = current
			return nil
		}
	}
	r.id = strings.ToLower(rand.Text()[:10])
	tx.Revisions = map[string]*state.Revision{r.id: frozen}
	return nil
}
