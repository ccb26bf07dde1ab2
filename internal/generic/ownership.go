package generic

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// markLabel is the key of the label or the annotation that holds a nonce.
const markLabel = "provision-nonce"

var byDescription = mutation.ByDescription{TextField: "description", Default: "Made by provision"}

// ownership is a [mutation.Ownership] for a kind of any tier.
type ownership struct{ API }

func (o ownership) Marks() bool { return o.Kind.Mark != "" || o.Recognise != nil }

func (o ownership) byLabel() bool { return o.Kind.Mark != "" && o.Kind.Mark != byDescription.TextField }

func (o ownership) Mark(body Object, nonce string) {
	if o.byLabel() {
		maps.Copy(body, fields.Merge(body, nested(o.Kind.Mark+"."+markLabel, nonce)))
	} else if o.Kind.Mark != "" {
		byDescription.Mark(body, nonce)
	}
}

func nested(path string, value any) Object {
	if name, rest, deeper := strings.Cut(path, "."); deeper {
		return Object{name: nested(rest, value)}
	}
	return Object{path: value}
}

func (o ownership) Unmark(live Object) Object {
	switch {
	case o.nonceIn(live) == "":
		return live
	case o.byLabel():
		return fields.Without(live, o.Kind.Mark+"."+markLabel)
	}
	return byDescription.Unmark(live)
}

func (o ownership) nonceIn(live Object) string {
	if o.Kind.Mark == "" {
		return ""
	}
	if o.byLabel() {
		return fields.String(live, o.Kind.Mark+"."+markLabel)
	}
	return mutation.NonceIn(fields.String(live, o.Kind.Mark))
}

// Nonce returns the mark that a deployment gave an object, or "".
func (a API) Nonce(live Object) string { return ownership{a}.nonceIn(live) }

// ID is the nonce itself for an object that has no id and no time of creation.
func (o ownership) ID(live Object) string {
	for _, field := range o.Kind.Incarnations {
		if id := fields.String(live, field); id != "" {
			return id
		}
	}
	return o.nonceIn(live)
}

func (o ownership) Find(ctx context.Context, read mutation.Reader, open *mutation.Record) (ref gcp.Ref, live Object, ours bool, err error) {
	named := open.Intent.Named
	if !o.Kind.ServerNamed() {
		if live, err = read.Get(ctx, open.Ref); live != nil || err != nil || named == "" || named == open.Ref {
			return open.Ref, live, o.proves(open, live), err
		}
	}
	if o.Marks() && (named == "" || open.Intent.Repeated) {
		found, err := o.search(ctx, read, open)
		if err != nil {
			return "", nil, false, err
		}
		if len(found) > 0 {
			named = cmp.Or(named, found[0])
			open.Duplicates = slices.DeleteFunc(found, func(ref gcp.Ref) bool { return ref == named })
		}
	}
	if named != "" { // a server does not use such a name twice
		live, err = read.Get(ctx, named)
	}
	return named, live, live != nil, err
}

// proves reports whether an object at the wanted name came from the open insert.
func (o ownership) proves(open *mutation.Record, live Object) bool {
	if o.Marks() {
		return o.nonceIn(live) == open.Intent.Nonce
	}
	shown := filter(open.Applied.Body, o.Kind.Schema(), func(f fields.Field) bool { return !f.InputOnly && !f.OutputOnly })
	return live != nil && (open.Intent.Named != "" || open.Of.Rules.Satisfies(live, fields.Without(shown, open.Of.Rules.WriteOnly...)))
}

// search lists the collection for the objects that have the open insert's nonce.
func (o ownership) search(ctx context.Context, read mutation.Reader, open *mutation.Record) (found []gcp.Ref, _ error) {
	if o.Kind.List == nil {
		return nil, nil
	}
	given := fields.Pick(open.Applied.Body, "parent")
	for name, value := range open.Intent.Request.Query {
		given[name] = value
	}
	all, err := read.List(ctx, o.ListPath(open.Ref, given))
	for _, live := range all {
		if o.nonceIn(live) == open.Intent.Nonce || o.Recognise != nil && o.Recognise(open, live) {
			found = append(found, o.Sibling(open.Ref, live))
		}
	}
	if errors.Is(err, gcp.ErrNotFound) { // the parent is gone, and they with it
		err = nil
	}
	return found, err
}

// ListPath returns what lists an object and its siblings, with those of the given values that say where they are.
func (a API) ListPath(sibling gcp.Ref, given Object) string {
	query := url.Values{}
	for name, value := range fields.Pick(given, "parent", "project", "projectId") {
		if _, takes := a.Kind.List.Query()[name]; takes {
			query.Set(name, fields.Text(value))
		}
	}
	if view := a.Kind.List.Query()["view"]; view.Required && view.Enum != nil {
		query.Set("view", view.Enum[len(view.Enum)-1]) // the fullest comes last
	}
	return strings.TrimSuffix(a.Path(gcp.Ref(sibling.Siblings()))+"?"+query.Encode(), "?")
}
