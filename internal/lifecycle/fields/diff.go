package fields

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
)

// Change is a field that must be set or removed.
type Change struct {
	Path Path
	// Old is the live value or, where the server shows none, the one last applied.
	Old any
	// New is nil for a removal.
	New any
	// Drift says that the blueprint is as it was, and the object has moved.
	Drift bool
	// Met says that the object is already as wanted, and only the record is behind.
	Met bool
}

// Diff compares three ways. Fields and list entries that neither want nor
// applied has belong to the server or to others, and are left alone.
func (r Rules) Diff(want Object, applied Applied, live Object) []Change {
	d := differ{Rules: r, echo: applied.Echo}
	d.object(nil, want, applied.Body, live)
	return d.changes
}

type differ struct {
	Rules
	echo    Object
	changes []Change
}

func (d *differ) object(path Path, want, applied, live Object) {
	for _, name := range Keys(want, applied) {
		if !d.excludes(want, name) {
			d.value(path.field(name), want[name], applied[name], live[name])
		}
	}
	// An alternative to what is wanted goes whole, whoever set it.
	for _, group := range d.Alternatives {
		for _, name := range group {
			gone := IsZero(live[name])
			listed := slices.ContainsFunc(d.changes, func(c Change) bool { return c.New == nil && c.Path.String() == path.field(name).String() })
			if (!gone || applied[name] != nil) && d.excludes(want, name) && !listed && !d.echoes(path.field(name), live[name]) {
				d.changes = append(d.changes, Change{Path: path.field(name), Old: firstOf(live[name], applied[name]), Drift: applied[name] == nil, Met: gone})
			}
		}
	}
}

// echoes reports whether the server showed that value right after our last request.
func (d *differ) echoes(path Path, live any) bool {
	echo := d.echo[path.String()]
	return echo != nil && d.same(path, echo, live)
}

func firstOf(a, b any) any {
	if a != nil {
		return a
	}
	return b
}

func (d *differ) value(path Path, want, applied, live any) {
	shape := want
	if shape == nil {
		shape = applied
	}
	switch shape.(type) {
	case Object:
		if IsZero(want) && d.field(path).Type == TypeObject { // an empty one says something by being there, so one that is dropped goes whole
			if !jsontree.Equal(want, applied) {
				d.changes = append(d.changes, Change{Path: path, Old: firstOf(applied, live), New: want})
			}
			return
		}
		d.object(path, As[Object](want), As[Object](applied), As[Object](live))
		return
	case []any:
		if key := d.ListKeys[path.Pattern()]; key != nil && d.list(path, key, As[[]any](want), As[[]any](applied), As[[]any](live)) {
			return
		}
	}
	if want == nil {
		d.removal(path, applied, live)
	} else {
		d.leaf(path, want, applied, live)
	}
}

// list compares entry by entry. It returns false if the keys are not yet known.
func (d *differ) list(path Path, key KeyFunc, want, applied, live []any) bool {
	for position, entry := range want {
		if entry == Unknown || !Known(key(entry, position)) {
			return false
		}
	}
	for position, entry := range want {
		name := key(entry, position)
		was, is := indexOf(applied, key, name), indexOf(live, key, name)
		before := len(d.changes)
		switch {
		case is < 0:
			if _, neverShown := d.echo[path.entry(name, key).String()]; !neverShown || was < 0 || !d.same(path, entry, applied[was]) {
				d.changes = append(d.changes, Change{Path: path.entry(name, key), New: entry, Drift: was >= 0})
			}
		case was >= 0:
			d.value(path.entry(name, key), entry, applied[was], live[is])
		default:
			if d.value(path.entry(name, key), entry, nil, live[is]); len(d.changes) == before {
				d.changes = append(d.changes, Change{Path: path.entry(name, key), New: entry, Met: true})
			} else { // it is taken over whole, so that the record gets its key too
				d.changes = append(d.changes[:before], Change{Path: path.entry(name, key), Old: live[is], New: entry})
			}
		}
	}
	for position, entry := range applied {
		if name := key(entry, position); indexOf(want, key, name) < 0 {
			d.changes = append(d.changes, Change{Path: path.entry(name, key), Old: entry, Met: indexOf(live, key, name) < 0})
		}
	}
	return true
}

func (d *differ) leaf(path Path, want, applied, live any) {
	edited := applied == nil || !d.same(path, want, applied)
	echo, respelt := d.echo[path.String()]
	change := Change{Path: path, Old: live, New: want, Drift: !edited}
	switch {
	case respelt && d.same(path, echo, live) && !edited:
		return
	case live == nil && d.IsDefault(path.Pattern(), want) && (applied == nil || !respelt):
		return
	case respelt && live == nil, edited && applied != nil && slices.Contains(d.WriteOnly, path.Pattern()):
		change.Old = applied
	case !d.holds(path, live, want):
	case edited && applied != nil && d.holds(path, live, applied) && !d.same(path, live, want):
		// An entry has lost a field, or its place, which holds cannot see.
	default:
		return
	}
	d.changes = append(d.changes, change)
}

func (d *differ) removal(path Path, applied, live any) {
	_, respelt := d.echo[path.String()]
	if d.isKept(path.Pattern(), applied) || !respelt && (live == nil || !d.satisfies(path, live, applied)) {
		return
	}
	d.changes = append(d.changes, Change{Path: path, Old: applied})
}

func (d *differ) holds(path Path, live, want any) bool {
	same := func(a, b any) bool { return d.same(path, a, b) }
	return d.satisfies(path, live, want) && (!slices.Contains(d.Exact, path[0].Name) || covers(As[[]any](live), As[[]any](want), same))
}
