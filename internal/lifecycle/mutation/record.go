package mutation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// The keys of a memo, and the starts of keys.
const (
	MainKey        = "object"
	NoteKey        = "note"
	PartPrefix     = "part:"
	DetachedPrefix = "loose:"
	EntryPrefix    = "entry:"
	EffectPrefix   = "effect:"
)

// Record is what a memo holds about one object, or one effect of a
// relationship. It lasts in users' state, so its JSON may only grow.
type Record struct {
	Key string `json:"-"`
	// Kind is the name of Of, the conventions of the object at Ref.
	Kind string       `json:"kind,omitempty"`
	Of   *Conventions `json:"-"`
	// State is empty until the insert or the effect is known to have landed.
	State OwnershipState `json:"standing,omitempty"`
	// Ref is the object, or the one that holds the effect.
	Ref gcp.Ref `json:"ref,omitempty"`
	// ID is the server's. A name proves nothing, as it can be used again.
	ID string `json:"id,omitempty"`
	// ParentID is the id of the parent of an object that has none of its own.
	ParentID string `json:"parent_id,omitempty"`
	// BeforeDelete is what such an object held when a delete, which may have
	// landed, was sent. One that holds anything else is no longer ours.
	BeforeDelete Object `json:"before_delete,omitzero"`
	// Wanted is what the blueprint asked for, where that is not Ref: the name
	// without its generation's suffix, an image's family, or the name of a part that Cloudify named otherwise.
	Wanted  gcp.Ref        `json:"wanted,omitempty"`
	Applied fields.Applied `json:"applied,omitzero"`
	// StandsFor is where the node's default name would put the object, if one of another name was adopted.
	StandsFor gcp.Ref `json:"stands_for,omitempty"`
	// Inherited says that Cloudify's plugin installed the node.
	Inherited bool `json:"inherited,omitempty"`
	// Children names what the insert created along with the object.
	Children Object `json:"children,omitempty"`
	// Duplicates are further objects that a repeated insert made, and that are still to be deleted.
	Duplicates []gcp.Ref `json:"duplicates,omitempty"`
	Locks      []string  `json:"locks,omitempty"`
	Presets    Object    `json:"presets,omitempty"`

	// Entry is the effect, and Displaced whatever had to make way for it, or for the object.
	Entry     Object `json:"entry,omitempty"`
	Displaced Object `json:"displaced,omitempty"`
	// Added says that the effect is ours to undo.
	Added bool `json:"added,omitempty"`

	// Resolved is what was looked up for the open insert, and is merged over its body.
	Resolved Object `json:"resolved,omitempty"`
	// SwappedOut is the object that the open insert deletes in the same change.
	// Previous is its record, which comes back if the change fails.
	SwappedOut Object  `json:"swapped_out,omitempty"`
	Previous   *Record `json:"previous,omitempty"`
	// Unsure are the fields, such as a password, that an interrupted update may have set, and that no read shows.
	Unsure []string `json:"unsure,omitempty"`
	// Ineffective are the paths that this run's updates have left as they were.
	Ineffective []string `json:"-"`

	Intent *Intent `json:"intent,omitempty"`
	// Unanswered is an interrupted request that had no effect. It may yet arrive,
	// so the same request is sent under the same id, if a later plan needs it.
	Unanswered *Intent `json:"unanswered,omitempty"`
}

// OwnershipState says what a record's object is to the deployment.
type OwnershipState string

// The states. A virtual record stands for nothing in GCP, and an established one for an effect.
const (
	Owned       OwnershipState = "owned"
	Deleted     OwnershipState = "deleted"
	External    OwnershipState = "external"
	Virtual     OwnershipState = "virtual"
	Established OwnershipState = "established"
)

// Intent is a request that may or may not have reached GCP.
type Intent struct {
	Request gcp.Request `json:"request"`
	Purpose Purpose     `json:"purpose,omitempty"`
	// Nonce marks what an insert makes, if that has room for one.
	Nonce string `json:"nonce,omitempty"`
	// Named is the object that the reply to an insert named. Repeated says that it was sent more than once.
	Named    gcp.Ref `json:"named,omitempty"`
	Repeated bool    `json:"repeated,omitempty"`
	// Body is what will count as applied, at Paths, once an update has landed.
	Body  Object   `json:"body,omitempty"`
	Paths []string `json:"paths,omitempty"`
	// Before holds the live values at Paths, to tell whether the update took effect.
	Before Object `json:"before,omitempty"`
}

// Purpose is empty for a request that changes an object in place.
type Purpose string

// The other purposes.
const (
	Inserting Purpose = "insert"
	Deleting  Purpose = "delete"
	Reviving  Purpose = "revive"
	// These two are about an entry in the list of an object that is not ours.
	Adding   Purpose = "add"
	Removing Purpose = "remove"
)

// NewRecord starts the record of what is at a ref.
func NewRecord(key string, of *Conventions, ref gcp.Ref) *Record {
	return &Record{Key: key, Kind: of.Name, Of: of, Ref: ref}
}

// WantedRef returns the ref that the blueprint asked for.
func (r *Record) WantedRef() gcp.Ref { return cmp.Or(r.Wanted, r.Ref) }

// Is reports whether live is the very object that was recorded.
func (r *Record) Is(live Object) bool {
	return live != nil && r.State != Deleted && (r.ID == "" || secret.Fits(r.ID, r.Of.Ownership.ID(live))) &&
		(r.BeforeDelete == nil || r.Of.Rules.Satisfies(live, r.BeforeDelete))
}

// Made reports whether the record stands for an object that we inserted.
func (r *Record) Made() bool { return r != nil && (r.State == Owned || r.State == Deleted) }

// InDoubt reports whether the record's insert has not shown, and may yet land.
func (r *Record) InDoubt() bool { return r != nil && r.Intent != nil && r.Intent.Purpose == Inserting }

// Diff compares a wanted body with the applied one and the live object.
func (r *Record) Diff(want, live Object) []fields.Change {
	changes := r.Of.Rules.Diff(want, r.Applied, r.Of.Ownership.Unmark(live))
	for _, name := range r.Unsure {
		if want[name] != nil && !slices.ContainsFunc(changes, func(c fields.Change) bool { return c.Path.String() == name }) {
			changes = append(changes, fields.Change{Path: fields.Path{{Name: name}}, New: want[name]})
		}
	}
	return changes
}

// advance records that an update has landed.
func (r *Record) advance(update Intent, live Object) {
	var ineffective []string
	r.Applied, ineffective = r.Of.Rules.Advance(r.Applied, update.Body, update.Paths, update.Before, r.Of.Ownership.Unmark(live))
	r.Ineffective = append(r.Ineffective, ineffective...)
	r.Unsure = slices.DeleteFunc(slices.Clone(r.Unsure), func(name string) bool { return slices.Contains(update.Paths, name) })
}

// encode returns the record as a memo holds it, or nil if it says nothing.
func (r *Record) encode() (any, error) {
	if r.State == "" && r.Intent == nil && !r.Added {
		return nil, nil
	}
	encoded, err := fields.Convert[Object](r)
	if err != nil {
		return nil, fmt.Errorf("encode the record of %s: %w", r.Ref, err)
	}
	return withClearNames(encoded), nil
}
