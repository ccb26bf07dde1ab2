// Package lifecycle is all that the GCP node types and relationships have in
// common: lookup, ownership, write-ahead intents, settings, diffs and deletion.
// A [Type] or an [Effect] says only what is peculiar to it, and its conventions
// what is peculiar to its API: this package names no API's fields.
package lifecycle

import (
	"context"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Object is an API object, or part of one, as plain JSON.
type Object = fields.Object

// Type is a node type. It serves the tasks MODULE.create, MODULE.delete,
// MODULE.check_status and MODULE.creation_validation.
type Type struct {
	Module string
	// Locate says where the node's object is, whether it is ours or external.
	// It is nil for a node that stands for nothing in GCP.
	Locate func(s *Spec) gcp.Ref
	// Body describes an object of our own, as one of the client library's
	// structs or an [Overlay]. The name and additional_settings are added to it.
	Body func(s *Spec, ref gcp.Ref) any
	Kind

	// Everything below is optional.

	// Virtual says that the ref names nothing in GCP. Body only adds parts, and returns nil.
	Virtual bool
	// Aliases map further tasks to "create" or "delete".
	Aliases map[string]string
	// Tasks are the type's other tasks, by their last word.
	Tasks map[string]Task
	// Varieties are collections in which the URL of an external object is taken
	// as it is, whatever the properties that Locate chooses by.
	Varieties []string
	// Indirect says that an external ref may lead to an object elsewhere, as an
	// image family's does.
	Indirect bool
	// Attributes returns runtime properties to store beside the snapshot. While
	// an object is only planned, live has little more than its name and URL.
	Attributes func(s *Spec, live Object) Object
	// KindFor, if set, gives each node a kind of its own, in place of Kind.
	KindFor func(s *Spec) Kind
	// Own, if set, returns the conventions that have the module's name, which the plugin's catalog lacks.
	Own func() mutation.Conventions
	// UsesExisting says that an object which is there before the node is used as if it were external.
	UsesExisting bool
	// Use describes, with [Spec.AddEntry], what an external node adds to its object.
	// Body may add entries too.
	Use   func(s *Spec)
	Entry *Effect
	// Harms says what the tasks that are called by name stop or lose.
	Harms map[string]Harm
	// Review may add to the plan of an existing object of ours, and to next, the
	// object as the update will leave it.
	Review func(s *Spec, next Object, proposal *plugin.Proposal)
	// Finish runs once an object of ours and its parts are as described.
	Finish Task
	// Check fails unless an existing object is healthy.
	Check func(ctx context.Context, r *Run, live Object) error
	// Import tells the importer how to find the type's objects and describe them.
	Import any
	// Propose takes the place of planning, for a type that calls no API. Such a
	// type has its own create and delete in Tasks.
	Propose func(s *Spec, goal plugin.Goal) plugin.Proposal
	// Inherit returns the note and the runtime properties of such a node that Cloudify installed.
	Inherit func(s *Spec) (note, attributes Object)
}

// Harm is what a task stops or loses.
type Harm struct {
	Outage, LosesData bool
	// Pause, if set, is how the task stops the object.
	Pause *Pause
}

// Task is the code of one operation.
type Task func(ctx context.Context, r *Run) error

// Kind says how objects of one API collection are made, changed and deleted.
// With nothing but conventions, nothing changes in place.
type Kind struct {
	mutation.Conventions

	// Updates are the ways to change it in place, in the order to use them.
	Updates []Update
	// Split, if set, returns the changes that one stands for, each to be judged and shown by itself.
	Split func(fields.Change) []fields.Change
	// Immutable are the fields that take a replacement, written as [Update.Fields].
	// Each writable field must be listed here or there, and the longest path counts.
	Immutable string
	// Closed are the fields in which a value that the blueprint does not ask for is drift.
	Closed []string
	// Later are the fields that an insert cannot carry. Their updates follow it.
	Later []string
	// Unasked, if set, returns why a replacement that the user has not asked for with --replace is
	// refused, or "". It is given the paths that force it, which are none if a dependency does.
	Unasked func(paths []string) string
	// Irreplaceable, if set, says why no replacement is possible, even with --replace.
	Irreplaceable string
	// HoldsName, if set, says why a replacement cannot have the same name.
	HoldsName string
	// CreateFirst suits a kind whose users can be pointed at a new object.
	// RenameFirst is the same, but only for a replacement that has another name anyway.
	CreateFirst, RenameFirst bool
	// LosesData reports whether deleting an object with that body destroys data,
	// and what goes with the object, if anything.
	LosesData func(body Object) (loses bool, along string)
	// RunsVMs says that deleting the object is an outage. Serves says so only of
	// the time between the old object and its replacement.
	RunsVMs, Serves bool
	// Shrinks says that an update may delete VMs.
	Shrinks bool
	// Shared are the top-level fields that relationships write too.
	Shared []string

	// Swap puts one object in the place of another; see [Spec.Displace].
	Swap func(ref gcp.Ref, present, next Object) gcp.Request
	// Swaps reports whether a move between two refs is one Swap, and no replacement.
	Swaps func(from, to gcp.Ref) bool
	// Resolve looks up what only GCP knows, and returns what to merge over the body
	// of an insert. A plan calls it too, for the errors that it reports to s.
	Resolve func(ctx context.Context, s *Spec, cloud Cloud, ref gcp.Ref, body Object) (Object, error)
	// Reclaim looks for an object that an earlier install left at a ref, to take back in place
	// of a new one. It also returns the requests that make it usable again.
	Reclaim func(ctx context.Context, s *Spec, cloud Cloud, ref gcp.Ref) (left Object, revive []gcp.Request, err error)
	// Dormant, if set, says why a read has failed only for as long as the object's parent is stopped, or returns "".
	Dormant func(err error) string
	// Adjust edits the wanted body of an existing object by what other objects hold now.
	Adjust func(ctx context.Context, s *Spec, cloud Cloud, body, live Object) error
	// Needed says why an object that is due for deletion must stay until a later run, or "".
	Needed func(ctx context.Context, cloud Cloud, ref gcp.Ref) (string, error)
	// ReviewDeletion adds to a plan what must come before an object's deletion, or rules it out. It passes over a failed read.
	ReviewDeletion func(ctx context.Context, s *Spec, cloud Cloud, ref gcp.Ref, proposal *plugin.Proposal)
	// Spare returns the requests that keep a delete, or an update that shrinks, from
	// taking along more than was created with the object.
	Spare func(ctx context.Context, r *Run, rec *mutation.Record, live Object) ([]gcp.Request, error)
	// Prepare runs before an insert. CleanUp undoes it, after every create and
	// before every delete, since a run may die in between.
	Prepare, CleanUp Task
}

// forNode returns the type with the kind that it has for one node.
func (t *Type) forNode(s *Spec) *Type {
	if t == nil || t.KindFor == nil {
		return t
	}
	own := *t
	own.Kind = t.KindFor(s)
	return &own
}

// Nothing is the task of an operation whose work another one has done.
func Nothing(context.Context, *Run) error { return nil }
