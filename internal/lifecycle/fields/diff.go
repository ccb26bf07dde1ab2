package fields

import "slices"

// Change is a field that must be set or removed.
type Change struct {
	Path Path
	// Old is the live value or, where the server shows none, the one last applied.
	Old any
	// New is nil for a removal.
	New any
	// Drift says that the blueprint is as it was, and the object has moved.
	Drift bool
	// Met says that the object's list is already as wanted, and only the record is behind.
	Met bool
}

// Applied is what was last asked of the server, and how the server took it.
type Applied struct {
	Body Object `json:"body,omitempty"`
	// Echo holds, by path, what the server showed right afterwards wherever that
	// was not what was sent: a respelling, or null for a field that it never
	// returns. No table of such habits could be complete.
	Echo Object `json:"echo,omitempty"`
}

// NewApplied records that the body resulted in the live object.
func NewApplied(body, live Object) Applied {
	applied := Applied{Body: body, Echo: Object{}}
	for _, change := range Diff(body, Applied{Body: body}, live) {
		applied.Echo[change.Path.String()] = change.Path.At(live)
	}
	return applied
}

// Advance records an update of some paths. Any difference elsewhere is drift,
// and must not be taken for an echo.
func (a Applied) Advance(body Object, paths []string, live Object) Applied {
	next := NewApplied(body, live)
	for path := range next.Echo {
		if !Under(path, paths...) {
			delete(next.Echo, path)
		}
	}
	for path, value := range a.Echo {
		if !Under(path, paths...) {
			next.Echo[path] = value
		}
	}
	return next
}

// Diff compares three ways. Fields and list entries that neither want nor
// applied has belong to the server or to others, and are left alone.
func Diff(want Object, applied Applied, live Object) []Change {
	d := differ{echo: applied.Echo}
	d.object(nil, want, applied.Body, live)
	return d.changes
}

type differ struct {
	echo    Object
	changes []Change
}

func (d *differ) object(path Path, want, applied, live Object) {
	for _, name := range Keys(want, applied) {
		d.value(path.field(name), want[name], applied[name], live[name])
	}
}

func (d *differ) value(path Path, want, applied, live any) {
	shape := want
	if shape == nil {
		shape = applied
	}
	switch shape.(type) {
	case Object:
		d.object(path, as[Object](want), as[Object](applied), as[Object](live))
		return
	case []any:
		if key := keyOf(path); key != nil && d.list(path, key, as[[]any](want), as[[]any](applied), as[[]any](live)) {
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
func (d *differ) list(path Path, key keyFunc, want, applied, live []any) bool {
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
			if _, neverShown := d.echo[path.entry(name).String()]; !neverShown || was < 0 || !Same(entry, applied[was]) {
				d.changes = append(d.changes, Change{Path: path.entry(name), New: entry, Drift: was >= 0})
			}
		case was >= 0:
			d.value(path.entry(name), entry, applied[was], live[is])
		default:
			if d.value(path.entry(name), entry, nil, live[is]); len(d.changes) == before {
				d.changes = append(d.changes, Change{Path: path.entry(name), New: entry, Met: true})
			} else { // it is taken over whole, so that the record gets its key too
				d.changes = append(d.changes[:before], Change{Path: path.entry(name), Old: live[is], New: entry})
			}
		}
	}
	for position, entry := range applied {
		if name := key(entry, position); indexOf(want, key, name) < 0 {
			d.changes = append(d.changes, Change{Path: path.entry(name), Old: entry, Met: indexOf(live, key, name) < 0})
		}
	}
	return true
}

func (d *differ) leaf(path Path, want, applied, live any) {
	field := path.lastField()
	edited := applied == nil || !same(field, want, applied)
	echo, respelt := d.echo[path.String()]
	change := Change{Path: path, Old: live, New: want, Drift: !edited}
	switch {
	case respelt && same(field, echo, live) && !edited:
		return
	case respelt && live == nil:
		change.Old = applied
	case !holds(path, live, want):
	case edited && applied != nil && holds(path, live, applied) && !same(field, live, want):
		// An entry has lost a field, or its place, which holds cannot see.
	default:
		return
	}
	d.changes = append(d.changes, change)
}

func (d *differ) removal(path Path, applied, live any) {
	_, respelt := d.echo[path.String()]
	if IsDefault(path.Pattern(), applied) || !respelt && (live == nil || !satisfies(path.lastField(), live, applied)) {
		return
	}
	d.changes = append(d.changes, Change{Path: path, Old: applied})
}

func holds(path Path, live, want any) bool {
	// In a firewall, a protocol with no ports means all of them: more fields mean less.
	if name := path[0].Name; name == "allowed" || name == "denied" {
		return Satisfies(live, want) && covers(slices.Clone(as[[]any](live)), as[[]any](want), Same)
	}
	return satisfies(path.lastField(), live, want)
}

func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}
