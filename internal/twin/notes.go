package twin

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// Gap is something of the original that the twin lacks.
type Gap struct{ What, Why string }

// A mark is a fact about a path, whatever the API's version in it, or about a name.
type mark int

const (
	listed      mark = iota // the whole collection has been copied
	addedTo                 // the twin was asked to make something in the collection
	deleted                 // the twin was asked to delete the object, so what is below it now is not the original's
	madeProject             // by id
	enabledAPI              // by host
)

type marked struct {
	mark    mark
	subject string
}

// notes are what the twin has learnt, beside the copy.
type notes struct {
	marks    sync.Map
	gaps     sync.Map // why, by what
	idOf     sync.Map // projects' ids, by number
	numberOf sync.Map
	shared   sync.Map // the subnetworks of other projects that a project uses
}

var version = lazy.Compile(`^(/\w+)/v\d\w*/`)

func (n *notes) set(m mark, subject string) {
	n.marks.Store(marked{m, version.ReplaceAllString(subject, "$1/")}, true)
}

func (n *notes) has(m mark, subject string) bool {
	_, found := n.marks.Load(marked{m, version.ReplaceAllString(subject, "$1/")})
	return found
}

// gap names a path as users know it: by its API and its name.
func (n *notes) gap(path, why string) {
	path, _, _ = strings.Cut(path, "?")
	n.gaps.LoadOrStore(strings.TrimPrefix(version.ReplaceAllString(path, "$1: "), "/"), why)
}

// Gaps lists what could not be read or copied.
func (t *Twin) Gaps() (gaps []Gap) {
	all := map[string]string{}
	for what, why := range t.notes.gaps.Range {
		all[what.(string)] = why.(string)
	}
	for _, what := range slices.Sorted(maps.Keys(all)) {
		gaps = append(gaps, Gap{what, all[what]})
	}
	return gaps
}
