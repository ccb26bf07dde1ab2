package generic

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// Typed is a node type for one kind of the table. It holds only what the kind's document cannot say.
type Typed struct {
	// Type has the module, and any of the hooks that do not belong to a kind.
	lifecycle.Type
	// Table is the kind's name.
	Table string
	// Fields returns the body. Its keys are dotted paths, and zeros are left out; see [Fields].
	Fields func(s *lifecycle.Spec, ref gcp.Ref) Object

	// Everything below is optional.

	// Parent is by default the project. Name completes the given one, which may be "", and by default makes it fit for GCP.
	Parent func(s *lifecycle.Spec) string
	Name   func(s *lifecycle.Spec, given string) string
	// AnyName says that the name of a new object may look like a whole one.
	AnyName bool
	// Complete may check and edit the body once additional_settings is merged over it.
	Complete func(s *lifecycle.Spec, body Object)
	// Fixed are the fields that cannot change though they are not marked so, and Judge decides about any other.
	Fixed string
	Judge Judge
	// Filled are the paths under which GCP adds entries of its own, which a strict plan does not list.
	Filled string
	// Precious says that deleting the object loses data, and Asked that it is replaced only with --replace.
	Precious, Asked bool
	// Names returns further runtime properties that follow from a ref. Without it, name is the short one.
	Names func(ref gcp.Ref) Object
	// Shape corrects what was read from the document. Adapt changes the conventions, and Tune one node's kind.
	Shape func(k *apikind.Kind)
	Adapt func(api *API, conventions *mutation.Conventions)
	Tune  func(s *lifecycle.Spec, api API, kind *lifecycle.Kind)
}

// Build returns the node type. The table is not read until a node has that type.
func (t Typed) Build() *lifecycle.Type {
	adapted := sync.OnceValues(t.adapt)
	built := t.Type
	built.Conventions = gce.Resources
	built.Own = func() mutation.Conventions {
		_, conventions := adapted()
		return conventions
	}
	built.KindFor = func(s *lifecycle.Spec) lifecycle.Kind {
		api, conventions := adapted()
		return t.kindFor(s, api, conventions)
	}
	built.Locate = func(s *lifecycle.Spec) gcp.Ref {
		api, _ := adapted()
		return t.locate(s, api.Kind)
	}
	built.Body = func(s *lifecycle.Spec, ref gcp.Ref) any {
		api, _ := adapted()
		for path := range strings.FieldsSeq(t.Filled) {
			s.Account(path)
		}
		gce.CheckLabels(s.Reader, Object{"labels": s.Value("labels")})
		body, _ := fields.Conform(Fields(t.Fields(s, ref)), api.Kind.Schema()) // the inputs were checked as they were read
		return lifecycle.Overlay{Struct: api.Kind.Schema(), Fields: body, Finish: func(body Object) {
			if t.Complete != nil {
				t.Complete(s, body)
			}
		}}
	}
	if built.Check == nil {
		built.Check = Check
	}
	if built.Finish == nil {
		built.Finish = func(_ context.Context, r *lifecycle.Run) error { return FailIfBroken(r) }
	}
	return &built
}

// Find returns the API of a kind that the table is known to have.
func Find(name string) API {
	k, err := apikind.Find(name)
	if err != nil {
		panic(err) // the tests of its type would have shown it
	}
	return API{Kind: k}
}

func (t Typed) adapt() (API, mutation.Conventions) {
	api := Find(t.Table)
	if t.Shape != nil {
		api.Kind = new(*api.Kind)
		t.Shape(api.Kind)
	}
	conventions := api.Conventions()
	if t.Adapt != nil {
		t.Adapt(&api, &conventions)
	}
	conventions.Name, conventions.Identity = t.Module, func(ref gcp.Ref) Object {
		names := identity(ref)
		if t.Names == nil {
			names["name"] = NameOf(ref)
		} else {
			maps.Copy(names, t.Names(ref))
		}
		return names
	}
	return api, conventions
}

// WholeName is the [Typed.Names] of a type whose name is the resource's whole one.
func WholeName(ref gcp.Ref) Object { return Object{"name": ref.Relative()} }

func (t Typed) kindFor(s *lifecycle.Spec, api API, conventions mutation.Conventions) lifecycle.Kind {
	kind := api.Lifecycle(conventions, func(change fields.Change, live, want Object) (verdict lifecycle.Verdict) {
		if t.Judge != nil {
			verdict = t.Judge(change, live, want)
		}
		verdict.Replace = verdict.Replace || fields.Under(change.Path.Pattern(), strings.Fields(t.Fixed)...)
		return verdict
	})
	if t.Precious {
		kind.LosesData = LosesData
	}
	if t.Asked {
		kind.Unasked = func(paths []string) string {
			return fmt.Sprintf("a change of %s takes a replacement, which loses its data; if that is meant, install with --replace %s",
				cmp.Or(strings.Join(paths, ", "), "what it uses"), s.Node.Name)
		}
	}
	if t.Tune != nil {
		t.Tune(s, api, &kind)
	}
	return kind
}

func (t Typed) locate(s *lifecycle.Spec, k *apikind.Kind) gcp.Ref {
	given := s.GivenName("name")
	if s.External() {
		given = cmp.Or(s.Text("resource_id"), s.Text("name"))
	}
	parent, name, isWhole := SplitName(k, given)
	if !isWhole || t.AnyName && !s.External() {
		if parent = ""; t.Parent != nil {
			parent = t.Parent(s)
		} else if k.Parent != "" {
			parent = Project(s)
		}
		if t.Name != nil {
			name = t.Name(s, given)
		} else {
			name = gce.Name(s)
		}
	}
	if !k.Fits(parent) && fields.Known(parent) || name == "." || name == ".." {
		s.Errorf("", "%s/%s/%s is not the name of one of the %[2]s, whose parent looks like %[4]s", parent, k.Segment, name, k.Parent)
	}
	if !fields.Known(parent) && !k.Fits(parent) {
		parent = strings.ReplaceAll(k.Parent, "*", fields.Unknown)
	}
	return Publicly(s, Child(k, parent, s.Public(name)))
}
