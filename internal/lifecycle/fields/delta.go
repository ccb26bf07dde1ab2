package fields

import "slices"

// Delta returns the settings that, merged over base, give target. It cannot take
// an entry out of a keyed list that keeps others.
func (r Rules) Delta(base, target Object) Object {
	delta, _ := r.delta(nil, base, target)
	return As[Object](delta)
}

func (r Rules) delta(path Path, base, target any) (delta any, differs bool) {
	switch target := target.(type) {
	case nil:
		return nil, !IsZero(base) && !r.isKept(path.Pattern(), base)
	case Object:
		settings := Object{}
		for _, name := range Keys(As[Object](base), target) {
			if value, differs := r.delta(path.field(name), As[Object](base)[name], target[name]); differs {
				settings[name] = value
			}
		}
		return settings, len(settings) > 0 || base == nil
	case []any:
		if key := r.ListKeys[path.Pattern()]; key != nil && base != nil && len(target) > 0 {
			return r.listDelta(path, key, As[[]any](base), target)
		}
	}
	return target, base == nil || !r.same(path, base, target)
}

func (r Rules) listDelta(path Path, key KeyFunc, base, target []any) (entries []any, differs bool) {
	positional := slices.Contains(r.MergedByPosition, path.Pattern()) || key(nil, 1) == ByPosition(nil, 1)
	if positional {
		key = ByPosition
	}
	length := 0
	for position, entry := range target {
		at := path.entry(key(entry, position), key)
		delta, changed := r.delta(at, at.entryOf(base), entry)
		switch {
		case positional:
			entries = append(entries, delta)
		case changed:
			entries = append(entries, entry) // whole, so that it has its key
		}
		if changed {
			length = len(entries)
		}
	}
	return entries[:length], length > 0
}
