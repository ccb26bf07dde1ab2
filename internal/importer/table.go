package importer

import (
	"context"
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// readNamed reads the kinds of the API table that the query names, in place of all others.
func (s *Survey) readNamed(ctx context.Context, kinds []*Kind, names []string) error {
	anyKind := kinds[slices.IndexFunc(kinds, func(k *Kind) bool { return k.Any })]
	var tables []*apikind.Kind
	for _, name := range names {
		table, err := apikind.Find(name)
		if err != nil {
			return err
		}
		if table.Refusal != "" {
			return fmt.Errorf("--kind does not take %s: %s", table, table.Refusal)
		}
		if !slices.Contains(tables, table) {
			tables = append(tables, table)
		}
	}
	for _, table := range tables {
		k := *anyKind
		k.Table, k.Model = table, table.Schema()
		found, err := generic.ListAll(ctx, s.client, table, s.scope())
		if err != nil {
			return fmt.Errorf("list %s: %w", table, err)
		}
		for _, each := range found {
			s.add(&k, each.Ref, each.Live)
		}
	}
	return nil
}

func (s *Survey) scope() generic.Scope {
	return generic.Scope{Project: s.Project, Location: fields.String(s.Query.Parameters, "location"), Parent: fields.String(s.Query.Parameters, "parent")}
}

// Table returns the object's kind in the API table, or nil if it is one of Compute Engine's or Cloud DNS's own types.
func (n *Node) Table() *apikind.Kind { return n.kind.Table }

// Name returns the object's own name, without any path.
func (n *Node) Name() string {
	if n.kind.Option == Projects { // whose name has its number
		return n.Ref.Name()
	} else if n.Table() != nil {
		return generic.API{Kind: n.Table()}.Name(n.Live)
	}
	return fields.String(n.Live, "name")
}

// InParent relates the node to that of its parent, and reports whether there is one.
func (d *Describer) InParent() bool {
	parent, _, _ := d.Ref.Split()
	if !d.Order(d.ByRef[parent]) {
		return false
	}
	d.Relate(containedIn, d.ByRef[parent])
	return true
}

// referByName returns a reference to the node whose resource name or URL a text is, or else the text.
func (d *Describer) referByName(text string) any {
	if target := d.Find(text); d.Order(target) {
		return Attribute{Of: target, Name: "selfLink"}
	}
	if gcp.ParseRef(text) != "" {
		for _, target := range d.Nodes {
			if target.Ref.Relative() == text && d.Order(target) {
				return Attribute{Of: target, Name: generic.ResourceName}
			}
		}
	}
	return text
}
