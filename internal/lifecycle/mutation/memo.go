package mutation

import (
	"cmp"
	"fmt"
	"maps"
	"sync"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Memo is a subject's records, and the edits to them. It is safe for concurrent
// use, as parts are made side by side, though each record has one user.
type Memo struct {
	// Stored are the keys that the memo came with, in order.
	Stored []string

	mutex            sync.Mutex
	records, touched map[string]*Record
	claim            *string
}

// Decode reads a memo as the engine keeps it.
func Decode(stored plugin.Values, catalog Catalog) (*Memo, error) {
	m := &Memo{records: map[string]*Record{}, touched: map[string]*Record{}}
	for _, key := range fields.Keys(stored) {
		if unreadable(key, fields.As[Object](stored[key])) {
			return nil, ErrSealed("the state's record")
		}
		rec, err := fields.Convert[*Record](stored[key])
		if err != nil {
			return nil, fmt.Errorf("the state's record is not one that this release wrote: %w", err)
		}
		if rec != nil {
			rec.Key, rec.Of = key, catalog(rec.Kind, rec.Ref)
			m.records[key], m.Stored = rec, append(m.Stored, key)
		}
	}
	return m, nil
}

// Get returns a record, or nil.
func (m *Memo) Get(key string) *Record {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.records[key]
}

// Main returns the record of the node's own object, or nil.
func (m *Memo) Main() *Record { return m.Get(MainKey) }

// Keep puts a record into the edits.
func (m *Memo) Keep(rec *Record) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.records[rec.Key], m.touched[rec.Key] = rec, rec
}

// Forget removes a record, or goes back to its previous one.
func (m *Memo) Forget(rec *Record) {
	key, of := rec.Key, rec.Of
	*rec = *cmp.Or(rec.Previous, &Record{})
	if rec.Key, rec.Of = key, of; key == MainKey {
		m.Claim(rec.Ref)
	}
	m.Keep(rec)
}

// Claim sets the identity of the object that the instance owns.
func (m *Memo) Claim(ref gcp.Ref) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.claim = new(string(ref))
}

// Own records that a live object is ours, and came from the applied body.
func (m *Memo) Own(rec *Record, live Object) {
	rec.State, rec.ID = Owned, rec.Of.Ownership.ID(live)
	rec.Intent, rec.Resolved, rec.SwappedOut, rec.Previous = nil, nil, nil, nil
	if rec.Of.Children != nil {
		rec.Children = rec.Of.Children(live)
	}
	// What the insert dropped is still to be set, by a later run if need be.
	body := maps.Clone(rec.Applied.Body)
	dropped, _ := rec.Of.API.Complete(rec.Ref, body, live)
	for _, name := range dropped {
		delete(body, name)
	}
	rec.Applied = rec.Of.Rules.NewApplied(body, rec.Of.Ownership.Unmark(live))
	if m.Keep(rec); rec.Key == MainKey {
		m.Claim(rec.Ref)
	}
}

// Changes returns the edits. If there are any, it also says whether an intent is open.
func (m *Memo) Changes() (changes plugin.Changes, err error) {
	if changes.Claim = m.claim; len(m.touched) == 0 {
		return changes, nil
	}
	changes.Memo, changes.Pending = plugin.Values{}, new(false)
	for key, rec := range m.touched {
		if changes.Memo[key], err = rec.encode(); err != nil {
			return plugin.Changes{}, err
		}
	}
	for _, rec := range m.records {
		*changes.Pending = *changes.Pending || rec.Intent != nil
	}
	return changes, nil
}
