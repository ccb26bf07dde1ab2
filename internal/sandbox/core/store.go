package core

import (
	"encoding/json"
	"slices"
	"time"
)

// A Resource is anything that the cloud keeps: an API object, an operation, a project. It is never changed once stored.
type Resource struct {
	Path   string
	Parent string          `json:",omitempty"` // the collection that lists it
	Body   json.RawMessage `json:",omitempty"`
	Maker  string          `json:",omitempty"` // the resource that made it, or BySandbox; empty if a client did
	Uses   []string        `json:",omitempty"` // paths that cannot be deleted while it exists
	Claims []string        `json:",omitempty"` // further keys under which to find it
	Groups []string        `json:",omitempty"` // the groups that it is a member of
	Usage  map[string]int  `json:",omitempty"` // what it takes from each quota
	Data   []byte          `json:",omitempty"` // what its service keeps beside the body, such as a file's content
	Work   *Work           `json:",omitempty"` // what an unfinished operation has yet to do
	Time   time.Time       `json:",omitzero"`  // when an operation ends, or when the resource was written
}

// BySandbox is the Maker of what no client made.
const BySandbox = "sandbox"

// Index keys are a resource's path (for its users), a collection's path (for its items), or a prefix and a subject.
// Services add prefixes of their own.
const (
	KeyID       = "id:"
	KeyMade     = "made:"
	KeyMember   = "member:"
	KeyRequest  = "request:"
	KeyCreating = "making:"
	KeyWith     = "with:" // what is removed with the resource at that path
	KeyGone     = "gone:" // the record of a deleted project
)

// Object decodes the body.
func (r *Resource) Object() Object { return Decode(r.Body) }

func (r *Resource) keys() []string {
	keys := slices.Concat(r.Uses, r.Claims)
	if r.Parent != "" {
		keys = append(keys, r.Parent)
	}
	if r.Maker != "" && r.Maker != BySandbox {
		keys = append(keys, KeyMade+r.Maker)
	}
	for _, group := range r.Groups {
		keys = append(keys, KeyMember+group)
	}
	return keys
}

// A Store holds resources under one index, so that no request needs a scan, and can undo what is not yet committed.
type Store struct {
	items    map[string]*Resource
	index    map[string][]string // sorted paths
	usage    map[string]int
	counters map[string]uint64
	undo     []change
}

// A change is the former state of one resource or counter.
type change struct {
	path     string
	resource *Resource
	counter  string
}

func newStore() *Store {
	return &Store{items: map[string]*Resource{}, index: map[string][]string{}, usage: map[string]int{}, counters: map[string]uint64{}}
}

// Put stores a resource.
func (s *Store) Put(r *Resource) {
	s.undo = append(s.undo, change{path: r.Path, resource: s.items[r.Path]})
	s.set(r.Path, r)
}

// Remove deletes the resource at a path, and what goes with it.
func (s *Store) Remove(path string) {
	for _, part := range s.All(KeyWith + path) {
		s.Remove(part)
	}
	s.undo = append(s.undo, change{path: path, resource: s.items[path]})
	s.set(path, nil)
}

// Update stores a changed copy of a resource.
func (s *Store) Update(path string, edit func(*Resource)) {
	r := *s.items[path]
	edit(&r)
	s.Put(&r)
}

// Next counts from 1.
func (s *Store) Next(counter string) uint64 {
	s.undo = append(s.undo, change{counter: counter})
	s.counters[counter]++
	return s.counters[counter]
}

// Lookup gives the resource at a path, or nil.
func (s *Store) Lookup(path string) *Resource { return s.items[path] }

// Len counts the resources.
func (s *Store) Len() int { return len(s.items) }

// Usage totals what the resources take from a quota.
func (s *Store) Usage(key string) int { return s.usage[key] }

// Counter gives the last value of Next, or 0.
func (s *Store) Counter(name string) uint64 { return s.counters[name] }

// Paths lists the paths under a key, in order. The result is valid only until the store changes.
func (s *Store) Paths(key string) []string { return s.index[key] }

// All lists the paths under a key. The copy stays valid while the store changes.
func (s *Store) All(key string) []string { return slices.Clone(s.index[key]) }

// First gives the first path under a key, if there is one.
func (s *Store) First(key string) string { return s.Other(key, "") }

// Other gives a path under the key that is not self, if there is one.
func (s *Store) Other(key, self string) string {
	for _, path := range s.index[key] {
		if path != self {
			return path
		}
	}
	return ""
}

func (s *Store) set(path string, r *Resource) {
	var before, after []string
	if old := s.items[path]; old != nil {
		before = old.keys()
		s.count(old, -1)
		delete(s.items, path)
	}
	if r != nil {
		after = r.keys()
		s.count(r, 1)
		s.items[path] = r
	}
	slices.Sort(after)
	for _, key := range before {
		if _, kept := slices.BinarySearch(after, key); kept {
			continue
		}
		if i, found := slices.BinarySearch(s.index[key], path); found {
			s.index[key] = slices.Delete(s.index[key], i, i+1)
		}
		if len(s.index[key]) == 0 {
			delete(s.index, key)
		}
	}
	for _, key := range after {
		if i, found := slices.BinarySearch(s.index[key], path); !found {
			s.index[key] = slices.Insert(s.index[key], i, path)
		}
	}
}

func (s *Store) count(r *Resource, sign int) {
	for key, amount := range r.Usage {
		s.usage[key] += sign * amount
	}
}

// Changes counts what is not yet committed, so that a caller can tell whether a step changed anything.
func (s *Store) Changes() int { return len(s.undo) }

// Try undoes whatever f changed if it fails.
func (s *Store) Try(f func() error) error {
	mark := len(s.undo)
	err := f()
	if err != nil {
		s.rollback(mark)
	}
	return err
}

// DryRun tells whether f would succeed, and changes nothing.
func (s *Store) DryRun(f func() error) error {
	defer s.rollback(len(s.undo))
	return f()
}

func (s *Store) rollback(mark int) {
	for _, c := range slices.Backward(s.undo[mark:]) {
		if c.counter != "" {
			s.counters[c.counter]--
		} else {
			s.set(c.path, c.resource)
		}
	}
	s.undo = s.undo[:mark]
}

// A record is one atomic step in the journal.
type record struct {
	Resources map[string]*Resource `json:",omitempty"` // null for a deletion
	Counters  map[string]uint64    `json:",omitempty"`
}

func (s *Store) uncommitted() record {
	rec := record{Resources: map[string]*Resource{}, Counters: map[string]uint64{}}
	for _, c := range s.undo {
		if c.counter != "" {
			rec.Counters[c.counter] = s.counters[c.counter]
		} else {
			rec.Resources[c.path] = s.items[c.path]
		}
	}
	return rec
}
