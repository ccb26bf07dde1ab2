package lifecycle

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Update is one way to change an object in place.
type Update struct {
	// Fields are paths without list keys, with spaces between; each includes what lies under it.
	Fields string
	// Others has the update also try the fields that are newer than the client library.
	Others bool
	// Pause, if set, is how the object must be stopped for it.
	Pause *Pause
	// Judge, if set, decides about each change, given the object and the wanted body.
	Judge func(change fields.Change, live, want Object) Verdict
	// First, if set, returns what must be sent beforehand. The object is then read again for Send.
	First func(edit Edit) []gcp.Request
	Send  func(edit Edit) []gcp.Request
}

// Pause is how an object is stopped for an update, and started again.
type Pause struct {
	// What is what messages call the object.
	What        string
	IsPaused    func(live Object) bool
	Stop, Start func(ref gcp.Ref, live Object) gcp.Request
	// Loses names the data that a stop destroys, or returns "".
	Loses func(live Object) string
}

// Verdict is what to do about a change.
type Verdict struct {
	Replace, Ignore bool
	// Broken, with Replace, says that even drift takes the replacement.
	Broken bool
	// Because is the reason for a replacement, if it is not that GCP cannot make the change.
	Because string
	// Refuse is the reason why the change cannot be made at all.
	Refuse string
	// Outage, if set, says what stops serving for a change in place.
	Outage string
}

// Edit is what an [Update] works from.
type Edit struct {
	Ref gcp.Ref
	// Live was just read, and Next is Live with the Changes made.
	Live, Next Object
	// Applied is the body that we last asked for, and Wanted the one that the blueprint has now.
	Applied, Wanted Object
	Changes         []fields.Change
	*Lookups
}

// Changed returns the top-level fields that the edit touches.
func (e Edit) Changed() []string {
	names := Object{}
	for _, change := range e.Changes {
		names[change.Path[0].Name] = true
	}
	return fields.Keys(names)
}

// Class is what a kind says of a field.
type Class struct {
	// Listed is the longest listed path that holds the field, or "".
	Listed string
	// Update is nil for a field that cannot change.
	Update *Update
}

// ClassOf finds a field among the kind's updates and immutable fields.
func (k *Kind) ClassOf(pattern string) (class Class) {
	consider := func(listed string, update *Update) {
		for path := range strings.FieldsSeq(listed) {
			if len(path) > len(class.Listed) && fields.Under(pattern, path) {
				class = Class{path, update}
			}
		}
	}
	for i := range k.Updates {
		consider(k.Updates[i].Fields, &k.Updates[i])
	}
	consider(k.Immutable, nil)
	return class
}

// forOthers returns the update that tries unknown fields, or nil.
func (k *Kind) forOthers() *Update {
	if at := slices.IndexFunc(k.Updates, func(u Update) bool { return u.Others }); at >= 0 {
		return &k.Updates[at]
	}
	return nil
}
