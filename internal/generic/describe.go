package generic

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Named returns a [Typed.Name] that keeps a name as it is typed, and reports one that does not match the rule.
func Named(pattern, rule string, fallback func(s *lifecycle.Spec) string) func(*lifecycle.Spec, string) string {
	valid := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) })
	return func(s *lifecycle.Spec, given string) string {
		if given == "" && s.External() {
			s.Errorf("use_external_resource", "an existing resource needs name or resource_id")
		}
		if given == "" {
			given = fallback(s)
		}
		if fields.Known(given) && !s.External() && !valid().MatchString(given) {
			s.Errorf("name", "%q cannot be its name, which must have %s", given, rule)
		}
		return given
	}
}

// ByInstance is the usual fallback of [Named].
func ByInstance(s *lifecycle.Spec) string { return lifecycle.Sanitize(s.Node.ID) }

// ByInstanceWithin is [ByInstance] for a kind with short names. It keeps the end, where instance ids differ.
func ByInstanceWithin(longest int) func(*lifecycle.Spec) string {
	return func(s *lifecycle.Spec) string {
		id := ByInstance(s)
		return strings.TrimLeft(id[max(0, len(id)-longest):], "-0123456789")
	}
}

// Kept is a value that [Fields] keeps though it is a zero.
type Kept struct{ Value any }

// Fields builds an object from dotted paths, and leaves out the zeros.
func Fields(byPath Object) Object {
	built := Object{}
	for _, path := range fields.Keys(byPath) {
		kept, isKept := byPath[path].(Kept)
		if !isKept {
			kept.Value = byPath[path]
		}
		if value, _ := fields.Convert[any](kept.Value); isKept || !fields.IsZero(value) { // it is plain data
			built = fields.Merge(built, nested(path, value))
		}
	}
	return built
}

// AsGiven returns an input that holds the API's own fields, for [Typed.Fields].
func AsGiven(s *lifecycle.Spec, input, table string) Object {
	given := s.Conform(input, s.Map(input), Find(table).Kind.Schema())
	for name, value := range given {
		given[name] = Kept{value}
	}
	return given
}

// Undeleted returns the [lifecycle.Kind.Reclaim] of a kind whose deleted objects hold their names. One that bears
// our mark is undeleted. For any other, held says how long the name stays taken.
func (a API) Undeleted(held string) func(context.Context, *lifecycle.Spec, lifecycle.Cloud, gcp.Ref) (Object, []gcp.Request, error) {
	return func(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, ref gcp.Ref) (Object, []gcp.Request, error) {
		switch live, err := a.Get(ctx, cloud.Get, ref); {
		case errors.Is(err, gcp.ErrForbidden): // the create will tell
		case err != nil:
			return nil, nil, err
		case live == nil, a.Exists(live):
		case a.Nonce(live) == "":
			s.Errorf("name", "%s is deleted, and provision did not make it; %s, so choose another name, or undelete and import it", ref.Relative(), held)
		default:
			return live, []gcp.Request{a.Call("undelete", ref, Object{})}, nil
		}
		return nil, nil, nil
	}
}
