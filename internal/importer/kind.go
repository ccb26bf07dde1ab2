package importer

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Kind says how to find the objects of one node type, and how to write them. A
// type lists its kinds in [lifecycle.Type.Import].
type Kind struct {
	NodeType string
	// List is the collection's path within the project, and Regional, if set,
	// says which of its objects are of this kind.
	List     string
	Regional *bool
	// Table, if set, is the kind in the API table, by which its objects are found in place of List.
	// Any marks the one Kind that stands for each of those that a query names.
	Table *apikind.Kind
	Any   bool
	// API names the Table of a kind that every import reads.
	API string
	// Within is the collection of its objects' parent, such as folders, if that is not the project.
	Within string
	// Option, if set, is the parameter by which a query asks for the kind. No other reads it.
	Option string
	// PolicyOf, if set, is the NodeType of the objects whose policies the kind stands for.
	PolicyOf string
	// Skips, if set, picks the objects that another node stands for.
	Skips func(s *Survey, n *Node) bool
	// Children reads what belongs to each object found so far.
	Children func(ctx context.Context, s *Survey, k *Kind, parent *Node) error
	// Describe sets the properties and relationships. It is nil for objects that only other kinds look at.
	Describe func(d *Describer)
	// Model is the client library's struct. Whatever writable field Describe leaves
	// out goes into additional_settings, unless it has its default value.
	Model any
	// Defaults are the values that the server gives fields in this kind alone. Nil says that it gives none.
	Defaults object

	of *lifecycle.Type
}

// The values of [Kind.Option].
const (
	// Grants are the bindings of the policy of the parent or the project.
	Grants = "grants"
	// Projects are the project itself, or those in the parent.
	Projects = "projects"
)

// kindsOf returns the kinds of the types, in their order.
func kindsOf(types []*lifecycle.Type) (kinds []*Kind) {
	for _, t := range types {
		for _, kind := range fields.As[[]Kind](t.Import) {
			if kind.of = t; kind.API != "" {
				kind.Table = generic.Find(kind.API).Kind
				kind.Model = kind.Table.Schema()
			}
			kinds = append(kinds, &kind)
		}
	}
	return kinds
}

// within returns the kinds that lie in a parent, which is "" for the project.
func within(kinds []*Kind, parent string) []*Kind {
	collection, _, _ := strings.Cut(parent, "/")
	return slices.DeleteFunc(slices.Clone(kinds), func(k *Kind) bool { return k.Within != collection || k.Option != "" })
}

// plural is the API's word for the kind's objects.
func (k *Kind) plural() string {
	if k.Table != nil {
		return k.Table.Segment
	}
	return path.Base(k.List)
}
