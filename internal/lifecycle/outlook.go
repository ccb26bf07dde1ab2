package lifecycle

import (
	"errors"
	"slices"
	"sync"

	"github.com/gcp-provision/gcp-provision/gcp"
)

// outlook is what plans have shown of all their nodes, which no single subject tells. One plan may take several sessions. If it is
// lost, a run only fails sooner, or removes an entry that the next plan puts back.
type outlook struct {
	mutex sync.Mutex
	// provided holds the services and projects that nodes provide, and whether each is there already.
	provided map[string]bool
	// added are the shared entries that the deployment has added, and wanted has the instances that keep each.
	added  map[string]bool
	wanted map[string][]string
}

func (o *outlook) edit(change func()) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.provided == nil {
		o.provided, o.added, o.wanted = map[string]bool{}, map[string]bool{}, map[string][]string{}
	}
	change()
}

// Provide says that the node makes a thing usable: an API, by its host, or a project, as projects/ID.
// Until it is there, a plan does without the reads that need it. A run waits for such an API.
func (s *Spec) Provide(thing string, present bool) {
	s.outlook.edit(func() { s.outlook.provided[thing] = present })
}

// provides returns whether a node provides a thing, and whether that is there.
func (o *outlook) provides(thing string) (provided, present bool) {
	o.edit(func() { present, provided = o.provided[thing] })
	return provided, present
}

func (o *outlook) awaits(thing string) bool {
	provided, present := o.provides(thing)
	return provided && !present
}

// explains reports whether a read failed only for want of an API that the run will enable.
func (o *outlook) explains(err error) bool {
	return errors.Is(err, gcp.ErrDisabled) && o.awaits(gcp.Answered(err).Service)
}

// share notes whether an instance has added a shared entry, and returns whether any has.
func (o *outlook) share(key string, added bool) bool {
	o.edit(func() {
		added = added || o.added[key]
		o.added[key] = added
	})
	return added
}

// want notes whether an instance keeps a shared entry.
func (o *outlook) want(key, instance string, keeps bool) {
	o.edit(func() {
		if o.wanted[key] = slices.DeleteFunc(o.wanted[key], func(other string) bool { return other == instance }); keeps {
			o.wanted[key] = append(o.wanted[key], instance)
		}
	})
}

func (o *outlook) othersWant(key, instance string) (wanted bool) {
	o.edit(func() {
		wanted = slices.ContainsFunc(o.wanted[key], func(other string) bool { return other != instance })
	})
	return wanted
}
