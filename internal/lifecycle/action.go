package lifecycle

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// An Action is a node that makes a call and owns nothing. It runs again when its inputs change, and is never undone.
type Action struct {
	Module string
	// Aliases are as a type's.
	Aliases map[string]string
	// Describe returns all that it depends on, as a plan shows it.
	Describe func(s *Spec) Object
	// Run returns runtime properties. interrupted says that a killed run may have made the same call.
	Run func(ctx context.Context, r *Run, described Object, interrupted bool) (Object, error)
}

// Type returns the action as a node type.
func (a Action) Type() *Type {
	return &Type{
		Module: a.Module, Kind: Kind{Conventions: mutation.Conventions{Ownership: mutation.ByAbsence{}}}, Propose: a.propose,
		Tasks: map[string]Task{"create": a.run, "delete": forgetAction}, Aliases: a.Aliases, Inherit: a.inherit,
	}
}

func digestOf(described Object) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, described)))
}

func (a Action) propose(s *Spec, goal plugin.Goal) (proposal plugin.Proposal) {
	described, note := a.Describe(s), s.Note()
	switch {
	case note == nil:
		proposal.Action = plugin.ActionCreate
	case goal == plugin.GoalReplace:
		proposal.Action = plugin.ActionReplace
	case note["digest"] != digestOf(described) && !s.External(), note["done"] != true:
		proposal.Action, proposal.Reason = plugin.ActionUpdate, "it runs again"
	default:
		return proposal
	}
	for _, name := range fields.Keys(described) {
		proposal.Fields = append(proposal.Fields, plugin.FieldChange{Path: name, New: fields.ToContract(described[name])})
	}
	proposal.Open, proposal.Attributes = true, plugin.Values{}
	for name := range s.Node.Attributes {
		proposal.Attributes[name] = plugin.Unknown{}
	}
	return proposal
}

func (a Action) run(ctx context.Context, r *Run) error {
	described := a.Describe(r.Spec)
	note := Object{"digest": digestOf(described), "external": r.External()}
	started := r.Note()["digest"] == note["digest"]
	if err := r.Err(); err != nil || started && r.Note()["done"] == true && r.Planned() != nil && !r.Self().IsNew() {
		return err
	}
	if !r.External() {
		interrupted := started && r.Note()["done"] != true
		if err := r.SaveNote(ctx, note); err != nil {
			return err
		}
		attributes, err := a.Run(ctx, r, described, interrupted)
		if gcp.Answered(err) != nil { // it surely had no effect, so the next attempt is a first one
			return errors.Join(err, r.SaveNote(ctx, Object{"external": false}))
		} else if err != nil {
			return err
		}
		r.SetAttributes(attributes)
	}
	return r.SaveNote(ctx, fields.Merge(note, Object{"done": true}))
}

func forgetAction(ctx context.Context, r *Run) error {
	r.ClearAttributes()
	return r.SaveNote(ctx, nil)
}
