package generic

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// merging are the APIs whose PATCH has no mask, and merges its body into the object.
var merging = []string{"compute", "dns", "sqladmin", "storage"}

// Lifecycle returns how the kind's objects change: in place, unless judge or a mark in the document says otherwise.
func (a API) Lifecycle(conventions mutation.Conventions, judge Judge) lifecycle.Kind {
	k := a.Kind
	return lifecycle.Kind{Conventions: conventions, Updates: []lifecycle.Update{{
		Fields: strings.Join(k.Schema().FieldNames(), " "), Others: k.Update != nil, Send: a.Update,
		Judge: func(change fields.Change, live, want Object) lifecycle.Verdict {
			switch field, _ := fields.Lookup(k.Schema(), change.Path.Pattern()); {
			case field.OutputOnly:
				return lifecycle.Verdict{Ignore: true}
			case field.Immutable:
				return lifecycle.Verdict{Replace: true}
			}
			return judge(change, live, want)
		},
	}}}
}

// Judge is a [lifecycle.Update.Judge].
type Judge = func(change fields.Change, live, want Object) lifecycle.Verdict

// LosesData is the [lifecycle.Kind.LosesData] of a kind whose objects always hold some.
func LosesData(Object) (bool, string) { return true, "" }

// Update is the [lifecycle.Update.Send] of a kind that has a regular method for it.
func (a API) Update(e lifecycle.Edit) []gcp.Request {
	m, marks := a.Kind.Update, ownership{a}
	// What is never read back, or only as asterisks, is sent as it was last applied.
	applied := fields.Apply(e.Applied, e.Changes)
	next := a.Writable(fields.Merge(applied, e.Next))
	unmask(next, applied)
	var paths []string
	for _, change := range e.Changes {
		paths = gce.Union(paths, a.maskOf(change.Path))
	}
	if nonce := marks.nonceIn(e.Live); nonce != "" {
		next = marks.Unmark(next)
		marks.Mark(next, nonce)
	}
	mask := cmp.Or(a.Mask, strings.Join(paths, ","))
	own := Object{"updateMask": mask, "fieldMask": mask, "ifMetagenerationMatch": e.Live["metageneration"]}
	guards := fields.Pick(e.Live, NameField(a.Kind), "etag", "fingerprint")
	switch {
	case a.Whole:
		own = nil
	case m.HTTPMethod == http.MethodPatch && slices.Contains(merging, m.API()):
		next = fields.MergePatch(a.Writable(e.Live), next, e.Changed()...)
		delete(guards, "etag")
	case a.takesMask():
		next = fields.Pick(next, slices.Concat(fields.Keys(e.Wanted), e.Changed(), topsOf(mask))...)
	}
	maps.Copy(next, guards)
	return []gcp.Request{a.request(m, e.Ref, next, own)}
}

// unmask puts the applied texts in the place of those that GCP has obscured.
func unmask(shown, applied Object) {
	for name, value := range shown {
		if text, isText := applied[name].(string); isText && strings.Contains(fields.As[string](value), "****") {
			shown[name] = text
		}
		unmask(fields.As[Object](value), fields.As[Object](applied[name]))
	}
}

func (a API) takesMask() bool {
	return slices.ContainsFunc([]string{"updateMask", "fieldMask"}, func(name string) bool {
		found, _ := a.Kind.Takes(a.Kind.Update, name)
		return found
	})
}

// topsOf returns the top-level fields that a mask names, in the API's spelling.
func topsOf(mask string) (names []string) {
	for path := range strings.SplitSeq(mask, ",") {
		name, _, _ := strings.Cut(path, ".")
		names = append(names, name)
	}
	return names
}

// maskOf returns the path of a changed leaf, which ends at any map. Pub/Sub's own clients name only whole fields.
func (a API) maskOf(path fields.Path) string {
	for depth := range path {
		if field, _ := fields.Lookup(a.Kind.Schema(), path[:depth+1].Pattern()); field.Type != fields.TypeObject || a.Kind.Document.API == "pubsub" {
			return path[:depth+1].Pattern()
		}
	}
	return path.Pattern()
}
