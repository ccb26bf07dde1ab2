package lifecycle

import (
	"fmt"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// record is what a memo holds about one object, or one effect of a
// relationship. It lasts in users' state, so its JSON may only grow.
type record struct {
	key string
	// Standing is empty until the insert or the effect is known to have landed.
	Standing standing `json:"standing,omitempty"`
	// Ref is the object, or the one that holds the effect.
	Ref gcp.Ref `json:"ref,omitempty"`
	// ID is the server's. A name proves nothing, as it can be used again.
	ID string `json:"id,omitempty"`
	// ParentID is the id of the parent of an object that has none of its own.
	ParentID string `json:"parent_id,omitempty"`
	// BeforeDelete is what such an object held when a delete, which may have
	// landed, was sent. One that holds anything else is no longer ours.
	BeforeDelete Object `json:"before_delete,omitempty"`
	// Wanted is what the blueprint asked for, where that is not Ref: the name
	// without its generation's suffix, or an image's family.
	Wanted  gcp.Ref        `json:"wanted,omitempty"`
	Applied fields.Applied `json:"applied,omitzero"`
	Nested  bool           `json:"nested,omitempty"`
	Locks   []string       `json:"locks,omitempty"`
	Presets Object         `json:"presets,omitempty"`

	// Entry is the effect, and Displaced whatever had to make way for it, or for the object.
	Entry     Object `json:"entry,omitempty"`
	Displaced Object `json:"displaced,omitempty"`
	// Added says that the effect is ours to undo.
	Added bool `json:"added,omitempty"`

	Intent *intent `json:"intent,omitempty"`
	// Unanswered is an interrupted request that had no effect. It may yet arrive,
	// so the same request is sent under the same id, if a later plan needs it.
	Unanswered *intent `json:"unanswered,omitempty"`
}

type standing string

const (
	owned       standing = "owned"
	deleted     standing = "deleted"
	external    standing = "external"
	virtual     standing = "virtual"
	established standing = "established"
)

// intent is a request that may or may not have reached GCP.
type intent struct {
	Request gcp.Request `json:"request"`
	Purpose purpose     `json:"purpose,omitempty"`
	// Nonce is in the description of what an insert makes, if it has one.
	Nonce string `json:"nonce,omitempty"`
	// Body is what will count as applied, at Paths, once an update has landed.
	Body  Object   `json:"body,omitempty"`
	Paths []string `json:"paths,omitempty"`
}

type purpose string

const (
	inserting purpose = "insert"
	deleting  purpose = "delete"
)

func decodeRecords(memo plugin.Values) (map[string]*record, error) {
	if len(memo) == 0 {
		return map[string]*record{}, nil
	}
	for key, value := range memo {
		if unreadable(key, as[Object](value)) {
			return nil, errSealed("its record")
		}
	}
	records, err := fields.Convert[map[string]*record](memo)
	if err != nil {
		return nil, fmt.Errorf("the state's record is not one that this release wrote: %w", err)
	}
	for key, rec := range records {
		if rec == nil {
			delete(records, key)
		} else {
			rec.key = key
		}
	}
	return records, nil
}

// encode returns the record as a memo holds it, or nil if it says nothing.
func (r *record) encode() (any, error) {
	if r.Standing == "" && r.Intent == nil && !r.Added {
		return nil, nil
	}
	encoded, err := fields.Convert[Object](r)
	if err != nil {
		return nil, err
	}
	return withClearNames(encoded), nil
}

func (r *record) wanted() gcp.Ref {
	if r.Wanted != "" {
		return r.Wanted
	}
	return r.Ref
}

// is reports whether live is the very object that was recorded.
func (r *record) is(live Object) bool {
	return live != nil && r.Standing != deleted && (r.ID == "" || secret.Fits(r.ID, fields.String(live, "id"))) &&
		(r.BeforeDelete == nil || fields.Satisfies(live, r.BeforeDelete))
}

// made reports whether the record stands for an object that we inserted.
func (r *record) made() bool { return r != nil && (r.Standing == owned || r.Standing == deleted) }

// inDoubt reports whether the record's insert has not shown, and may yet land.
func (r *record) inDoubt() bool { return r != nil && r.Intent != nil && r.Intent.Purpose == inserting }
