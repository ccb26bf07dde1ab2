package lifecycle

import (
	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Update is one way to change an object in place.
type Update struct {
	// Fields are paths without list keys; each includes what lies under it.
	// With none, the update takes every field that is not in Except.
	Fields, Except []string
	// Pause, if set, is how the object must be stopped for it.
	Pause *Pause
	// Judge, if set, decides about each change.
	Judge func(change fields.Change, live Object) Verdict
	Send  func(edit Edit) []gcp.Request
}

// Pause is how an object is stopped for an update, and started again.
type Pause struct {
	// What is what messages call the object.
	What        string
	IsPaused    func(live Object) bool
	Stop, Start func(ref gcp.Ref) gcp.Request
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

func (u *Update) takes(pattern string) bool {
	return (len(u.Fields) == 0 || fields.Under(pattern, u.Fields...)) && !fields.Under(pattern, u.Except...)
}
