package lifecycle

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// noteDoomed gives a reason to replace a node that would keep a doomed object
// from being deleted.
func (d *draft) noteDoomed(live Object) {
	if name := d.pinned(live); name != "" {
		d.Reason = "it uses " + name + ", which is replaced"
	}
}

// pinned returns the name of a doomed node that the present object uses, or "".
func (d *draft) pinned(live Object) string {
	if len(d.Doomed) == 0 {
		return ""
	}
	pins := []gcp.Ref{gcp.ParseRef(fields.String(live, "network"))} // a group takes its members'
	for _, rec := range d.records {
		parent, _, _ := rec.Ref.Split()
		pins = append(pins, parent)
		pins = appendPins(pins, rec.Applied.Body)
	}
	slices.Sort(pins)
	for _, pin := range pins {
		if name, doomed := d.Doomed[string(pin)]; doomed {
			return name
		}
	}
	return ""
}

// appendPins gathers the objects that a body refers to for as long as it exists.
func appendPins(pins []gcp.Ref, value any) []gcp.Ref {
	switch value := value.(type) {
	case Object:
		for name, item := range value {
			if !strings.HasPrefix(name, "sourceImage") && !strings.HasPrefix(name, "sourceSnapshot") { // these are only copied
				pins = appendPins(pins, item)
			}
		}
	case []any:
		for _, item := range value {
			pins = appendPins(pins, item)
		}
	case string:
		if ref := gcp.ParseRef(value); ref != "" {
			return append(pins, ref)
		}
	}
	return pins
}
