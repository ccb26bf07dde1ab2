package sandbox

import (
	"encoding/json"
	"slices"
	"time"
)

// A resource is anything that the cloud keeps: an API object, an operation, a project. It is never changed once stored.
type resource struct {
	Path   string
	Parent string          `json:",omitempty"` // the collection that lists it
	Body   json.RawMessage `json:",omitempty"`
	Maker  string          `json:",omitempty"` // the resource that made it, or bySandbox; empty if a client did
	Uses   []string        `json:",omitempty"` // paths that cannot be deleted while it exists
	Claims []string        `json:",omitempty"` // further keys under which to find it
	Groups []string        `json:",omitempty"` // a VM's instance groups
	Usage  map[string]int  `json:",omitempty"` // what it takes from each quota
	Data   []byte          `json:",omitempty"` // a Storage object's content, or a managed group's last error
	Work   *work           `json:",omitempty"` // what an unfinished operation has yet to do
	Time   time.Time       `json:",omitzero"`  // when an operation or change ends, or when an object was written
}

const bySandbox = "sandbox"

// Index keys are a resource's path (for its users), a collection's path (for its items), or one of these and a subject.
const (
	keyID       = "id:"
	keyMade     = "made:"
	keyMember   = "member:"
	keyIP       = "ip:"
	keyReserved = "reserved:"
	keySubnet   = "subnet:"
	keyFamily   = "family:"
	keyRequest  = "request:"
	keyBusy     = "busy:"
	keyMaking   = "making:"
	keyDeleting = "deleting:"
	keyAffected = "affected:"
	keyRouting  = "routing:"
	keyInFlight = "flight:"
	keySettling = "settling:"
)

func (r *resource) object() object { return decode(r.Body) }

func (r *resource) keys() []string {
	keys := slices.Concat(r.Uses, r.Claims)
	if r.Parent != "" {
		keys = append(keys, r.Parent)
	}
	if r.Maker != "" && r.Maker != bySandbox {
		keys = append(keys, keyMade+r.Maker)
	}
	for _, group := range r.Groups {
		keys = append(keys, keyMember+group)
	}
	return keys
}

// A store holds resources under one index, so that no request needs a scan, and can undo what is not yet committed.
type store struct {
	items    map[string]*resource
	index    map[string][]string // sorted paths
	usage    map[string]int
	counters map[string]uint64
	undo     []change
}

// A change is the former state of one resource or counter.
type change struct {
	path     string
	resource *resource
	counter  string
}

func newStore() *store {
	return &store{items: map[string]*resource{}, index: map[string][]string{}, usage: map[string]int{}, counters: map[string]uint64{}}
}

func (s *store) put(r *resource) {
	s.undo = append(s.undo, change{path: r.Path, resource: s.items[r.Path]})
	s.set(r.Path, r)
}

func (s *store) remove(path string) {
	s.undo = append(s.undo, change{path: path, resource: s.items[path]})
	s.set(path, nil)
}

// amend stores a changed copy of a resource.
func (s *store) amend(path string, edit func(*resource)) {
	r := *s.items[path]
	edit(&r)
	s.put(&r)
}

// next counts from 1.
func (s *store) next(counter string) uint64 {
	s.undo = append(s.undo, change{counter: counter})
	s.counters[counter]++
	return s.counters[counter]
}

// all lists the paths under a key. The copy stays valid while the store changes.
func (s *store) all(key string) []string { return slices.Clone(s.index[key]) }

func (s *store) first(key string) string { return s.other(key, "") }

// other gives a path under the key that is not self, if there is one.
func (s *store) other(key, self string) string {
	for _, path := range s.index[key] {
		if path != self {
			return path
		}
	}
	return ""
}

func (s *store) set(path string, r *resource) {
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

func (s *store) count(r *resource, sign int) {
	for key, amount := range r.Usage {
		s.usage[key] += sign * amount
	}
}

// attempt undoes whatever f changed if it fails.
func (s *store) attempt(f func() error) error {
	mark := len(s.undo)
	err := f()
	if err != nil {
		s.rollback(mark)
	}
	return err
}

// rehearse tells whether f would succeed, and changes nothing.
func (s *store) rehearse(f func() error) error {
	defer s.rollback(len(s.undo))
	return f()
}

func (s *store) rollback(mark int) {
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
	Resources map[string]*resource `json:",omitempty"` // null for a deletion
	Counters  map[string]uint64    `json:",omitempty"`
}

func (s *store) uncommitted() record {
	rec := record{Resources: map[string]*resource{}, Counters: map[string]uint64{}}
	for _, c := range s.undo {
		if c.counter != "" {
			rec.Counters[c.counter] = s.counters[c.counter]
		} else {
			rec.Resources[c.path] = s.items[c.path]
		}
	}
	return rec
}
