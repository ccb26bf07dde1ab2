package fields

import (
	"maps"
	"slices"
	"strings"
)

// Applied is what was last asked of the server, and how the server took it.
type Applied struct {
	Body Object `json:"body,omitempty"`
	// Echo holds, by path, what the server showed right afterwards wherever that
	// was not what was sent: a respelling, or null for a field that it never
	// returns. No table of such habits could be complete.
	Echo Object `json:"echo,omitempty"`
}

// NewApplied records that the body resulted in the live object.
func (r Rules) NewApplied(body, live Object) Applied {
	applied := Applied{Body: body, Echo: Object{}}
	for _, change := range r.Diff(body, Applied{Body: body}, live) {
		applied.Echo[change.Path.String()] = change.Path.At(live)
	}
	return applied
}

// Advance records an update of the paths in before, which holds their earlier
// values. Any difference elsewhere is drift, and must not be taken for an echo.
// A path that the update left as it was is returned, and stays as it was on record.
func (r Rules) Advance(a Applied, body Object, paths []string, before, live Object) (_ Applied, ineffective []string) {
	var undone []Change
	for _, change := range slices.Concat(r.Diff(body, Applied{Body: a.Body}, live), r.Foreign(body, a.Body, live)) {
		path := change.Path.String()
		echo, respelt := a.Echo[path]
		neverShown := respelt && echo == nil && r.Schema != nil // few write-only fields are marked
		if old, changed := before[path]; changed && !change.Met && !neverShown && r.same(change.Path, old, change.Path.At(live)) && r.wouldShow(change) {
			undone, ineffective = append(undone, Change{Path: change.Path, New: change.Path.At(a.Body)}), append(ineffective, path)
		}
	}
	if len(undone) > 0 {
		body = Apply(body, undone)
	}
	updated := func(path string) bool { return Under(path, paths...) && !Under(path, ineffective...) }
	next := r.NewApplied(body, live)
	maps.DeleteFunc(next.Echo, func(path string, _ any) bool { return !updated(path) })
	for path, value := range a.Echo {
		if !updated(path) {
			next.Echo[path] = value
		}
	}
	return next, ineffective
}

// wouldShow reports whether a change that took effect would have altered the live object.
func (r Rules) wouldShow(change Change) bool {
	pattern, text := change.Path.Pattern(), Text(change.Old)
	if field := r.field(change.Path); Under(pattern, r.WriteOnly...) || field.InputOnly || field.Type == TypeObject && IsZero(change.New) {
		return false
	}
	// A number or an enum's value that stays after its removal may be a default that is not listed. So may
	// any text or list where only a document describes the API, since that names no defaults.
	_, isFlag := change.Old.(bool)
	mayBeDefault := !isFlag && (r.Schema != nil || text != "" && text == strings.ToUpper(text)) && r.Defaults[pattern] == nil && !r.isFree(change.Path)
	return change.New != nil || !IsZero(change.Old) && !mayBeDefault
}
