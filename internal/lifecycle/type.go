// Package lifecycle is all that the GCP node types and relationships have in
// common: lookup, ownership, write-ahead intents, settings, diffs and deletion.
// A [Type] or an [Effect] says only what is peculiar to it.
package lifecycle

import (
	"context"
	"net/http"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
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
	// Review may add to the plan of an existing object of ours, and to next, the
	// object as the update will leave it.
	Review func(s *Spec, next Object, proposal *plugin.Proposal)
	// Check fails unless an existing object is healthy.
	Check func(ctx context.Context, r *Run, live Object) error
	// Propose takes the place of planning, for a type that calls no API. Such a
	// type has its own create and delete in Tasks.
	Propose func(s *Spec, goal plugin.Goal) plugin.Proposal
}

// Task is the code of one operation.
type Task func(ctx context.Context, r *Run) error

// Kind says how objects of one API collection are made, changed and deleted.
// The zero value is a plain REST resource in which nothing changes in place.
type Kind struct {
	// Updates are the ways to change it in place, in the order to use them. The
	// first that names a field has it. Any other change is a replacement.
	Updates []Update
	// Later are the top-level fields that an insert cannot carry. Their updates follow it.
	Later []string
	// CreateFirst suits a kind whose users can be pointed at a new object.
	CreateFirst bool
	// LosesData reports whether deleting an object with that body destroys data.
	LosesData func(body Object) bool

	// Keyed objects have no id and no description, so they are ours by their key.
	Keyed bool
	// Nested objects are entries of their parent's list, which is named as the collection.
	Nested bool
	// Insert and Delete replace the plain POST and DELETE.
	Insert, Delete func(ref gcp.Ref, object Object) gcp.Request
	// Prepare runs before an insert. CleanUp undoes it, after every create and
	// before every delete, since a run may die in between.
	Prepare, CleanUp Task
}

// Update is one way to change an object in place.
type Update struct {
	// Fields are paths without list keys; each includes what lies under it.
	// With none, the update takes every field that is not in Except.
	Fields, Except []string
	// Stops says that a VM must be stopped for it.
	Stops bool
	// Judge, if set, decides about each change.
	Judge func(change fields.Change, live Object) Verdict
	Send  func(edit Edit) []gcp.Request
}

// Verdict is what to do about a change.
type Verdict struct {
	Replace, Ignore bool
	// Refuse is the reason why the change cannot be made at all.
	Refuse string
}

// Edit is what an [Update] works from.
type Edit struct {
	Ref gcp.Ref
	// Live was just read, and Next is Live with the Changes made.
	Live, Next Object
	// Applied is the body that we last asked for.
	Applied Object
	Changes []fields.Change
}

// Changed returns the top-level fields that the edit touches.
func (e Edit) Changed() []string {
	names := Object{}
	for _, change := range e.Changes {
		names[change.Path[0].Name] = true
	}
	return fields.Keys(names)
}

// Post returns a call of a custom method. The query is pairs of name and value.
func Post(ref gcp.Ref, method string, body Object, query ...string) gcp.Request {
	request := gcp.Request{Method: http.MethodPost, Path: string(ref) + "/" + method, Body: body}
	if len(query) > 0 {
		request.Query = map[string]string{}
	}
	for ; len(query) >= 2; query = query[2:] {
		request.Query[query[0]] = query[1]
	}
	return request
}

// Patch sends the changed fields, with the fingerprint if there is one.
func Patch(e Edit) []gcp.Request {
	body := fields.MergePatch(e.Live, e.Next, e.Changed()...)
	for name, value := range fields.Pick(e.Next, "name", "type", "fingerprint") {
		body[name] = value
	}
	return []gcp.Request{{Method: http.MethodPatch, Path: string(e.Ref), Body: body}}
}

// Setter is an update by a custom method that takes the named fields of the object.
func Setter(method string, names ...string) Update {
	return Update{Fields: names[:1], Send: func(e Edit) []gcp.Request {
		body := fields.Pick(e.Next, names...)
		if _, isList := e.Live[names[0]].([]any); isList && body[names[0]] == nil {
			body[names[0]] = []any{}
		}
		return []gcp.Request{Post(e.Ref, method, body)}
	}}
}

// Labels is the update of labels by setLabels.
func Labels() Update { return Setter("setLabels", "labels", "labelFingerprint") }

// Stopped returns the update, for a VM that must be stopped first.
func (u Update) Stopped() Update {
	u.Stops = true
	return u
}

func (u *Update) takes(pattern string) bool {
	return (len(u.Fields) == 0 || fields.Under(pattern, u.Fields...)) && !fields.Under(pattern, u.Except...)
}
