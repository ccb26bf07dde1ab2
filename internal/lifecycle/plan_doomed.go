package lifecycle

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
)

// noteDoomed gives a reason to replace a node that would keep a doomed object
// from being deleted.
func (d *planBuilder) noteDoomed(live Object) {
	if name := d.pinned(live); name != "" {
		d.Reason = "it uses " + name + ", which is replaced"
	}
}

// pinned returns the name of a doomed node that the present object uses, or "".
func (d *planBuilder) pinned(live Object) string {
	if len(d.Doomed) == 0 {
		return ""
	}
	used := slices.Clone(d.neededRefs)
	for _, key := range d.memo.Stored {
		rec := d.memo.Get(key)
		parent, _, _ := rec.Ref.Split()
		used = append(append(used, parent), rec.Of.API.Uses(rec.Applied.Body, live)...)
	}
	for claim, name := range d.Doomed {
		if slices.Contains(d.needed, name) {
			used = append(used, gcp.Ref(claim))
		}
	}
	slices.Sort(used)
	for _, ref := range used {
		if name, doomed := d.Doomed[string(ref)]; doomed {
			return name
		}
	}
	return ""
}
