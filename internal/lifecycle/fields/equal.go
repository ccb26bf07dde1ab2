package fields

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// Same reports whether two values mean the same to any API: a zero is as good as
// nothing, a number as its digits, and the order of a list of scalars does not count.
func Same(a, b any) bool { return Rules{}.Same(a, b) }

// Satisfies reports whether have holds all that want asks for. It may hold
// more fields, but its lists no more entries.
func Satisfies(have, want any) bool { return Rules{}.Satisfies(have, want) }

// Same is the function [Same], for two objects of the API.
func (r Rules) Same(a, b any) bool { return r.same(nil, a, b) }

// Satisfies is the function [Satisfies], for two objects of the API.
func (r Rules) Satisfies(have, want any) bool { return r.satisfies(nil, have, want) }

func (r Rules) same(at Path, a, b any) bool {
	if !r.satisfies(at, a, b) || !r.satisfies(at, b, a) {
		return false
	}
	first, second := As[[]any](a), As[[]any](b)
	if len(first) == 0 {
		return true
	}
	_, ordered := first[0].(Object)
	return !ordered || len(at) > 0 && slices.Contains(r.Sets, at[len(at)-1].Name) || slices.EqualFunc(first, second, func(a, b any) bool { return r.same(at, a, b) })
}

func (r Rules) satisfies(at Path, have, want any) bool {
	switch want := want.(type) {
	case Object:
		object, _ := have.(Object)
		for name, value := range want {
			if !r.satisfies(at.field(name), object[name], value) && !secret.IsSealed(name) {
				return false
			}
		}
		return object != nil || IsZero(have)
	case []any:
		list, _ := have.([]any)
		return len(list) == len(want) && covers(list, want, func(have, want any) bool { return r.satisfies(at, have, want) })
	}
	if have == nil || want == nil {
		return IsZero(have) && IsZero(want)
	}
	return r.sameScalar(at, have, want)
}

// covers pairs each wanted entry with one of the others.
func covers(others, want []any, match func(have, want any) bool) bool {
	spare := slices.Clone(others)
	for _, entry := range want {
		at := slices.IndexFunc(spare, func(have any) bool { return match(have, entry) })
		if at < 0 {
			return false
		}
		spare = slices.Delete(spare, at, at+1)
	}
	return true
}

func (r Rules) sameScalar(at Path, a, b any) bool {
	first, second := Text(a), Text(b)
	if first == second {
		return Known(first) && (first != "" || IsZero(a) && IsZero(b))
	}
	// Without the state's key, a record has markers in place of its secrets.
	if secret.IsSealed(first) && secret.Fits(first, second) || secret.IsSealed(second) && secret.Fits(second, first) {
		return true
	}
	return r.Equal != nil && len(at) > 0 && r.Equal(at, first, second)
}
