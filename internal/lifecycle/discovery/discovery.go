// Package discovery describes a live project as node templates.
package discovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

type object = fields.Object

// node is a live object on its way to being a template.
type node struct {
	kind *kind
	ref  gcp.Ref
	live object
	// groups are those that a VM is in.
	groups []*node

	// selected objects become templates. One that is only needed by another is external.
	selected, external bool
	name               string
	properties         object
	links              []link
	state              *plugin.Changes
}

type link struct {
	relationship string // the short name of one of ours, or "" for depends_on
	target       *node
}

// survey is one project as it was read.
type survey struct {
	plugin  *lifecycle.Plugin
	client  *gcp.Client
	query   plugin.Query
	project string
	zone    string // of the shared configuration

	nodes    []*node // in the order of kinds, then of the API's lists
	byRef    map[gcp.Ref]*node
	byIP     map[string]*node // reserved addresses
	warnings []string
}

// Discover implements [plugin.Discoverer]. The parameters are project, and the
// optional filters network, name (a glob) and zone.
func Discover(ctx context.Context, p *lifecycle.Plugin, query plugin.Query) (plugin.Discovery, error) {
	environment := query.Environment
	client, err := gcp.NewClient(ctx, gcp.Access{Rehearsal: environment.Rehearsal || environment.SandboxURL != "", SandboxURL: environment.SandboxURL})
	if err != nil {
		return plugin.Discovery{}, err
	}
	s := &survey{plugin: p, client: client, query: query, project: fields.String(query.Parameters, "project"), byRef: map[gcp.Ref]*node{}, byIP: map[string]*node{}}
	if s.project == "" {
		if s.project, err = client.Project(); err != nil || s.project == "" {
			return plugin.Discovery{}, cmp.Or(err, errors.New("no project is set; name the one to read"))
		}
	}
	if err := s.read(ctx); err != nil {
		return plugin.Discovery{}, err
	}
	if err := s.filter(); err != nil {
		return plugin.Discovery{}, err
	}
	s.describe()
	return s.report(ctx)
}

// config returns the gcp_config for a zone, which may be "".
func (s *survey) config(zone string) object {
	if zone == "" {
		return object{"project": s.project}
	}
	return object{"project": s.project, "zone": zone}
}

// describe gives each selected object its name, properties and relationships.
func (s *survey) describe() {
	s.zone = fields.String(s.query.Parameters, "zone")
	for _, n := range s.nodes {
		if n.selected {
			s.zone = cmp.Or(s.zone, n.ref.Zone())
		}
	}
	// Backwards, since describing an object may call for those that it stands on.
	for _, n := range slices.Backward(s.nodes) {
		if !n.selected {
			continue
		}
		n.properties = object{"name": n.live["name"]}
		d := &describer{survey: s, node: n, settings: object{}}
		d.carry(n.kind.settings...)
		d.carry("description")
		n.kind.describe(d)
		if len(d.settings) > 0 {
			n.properties["additional_settings"] = d.settings
		}
		if n.external || !s.query.Own {
			n.properties["use_external_resource"] = true
		}
	}
	s.nodes = slices.DeleteFunc(s.nodes, func(n *node) bool { return !n.selected })
	taken := map[string]bool{}
	for _, n := range s.nodes {
		base := strings.ReplaceAll(gcp.Name(strings.NewReplacer("./", "-", ".", "-", "*", "any").Replace(n.ref.Name())), "-", "_")
		n.name = base
		if taken[n.name] {
			base += "_" + strings.ToLower(n.kind.nodeType)
			n.name = base
		}
		for i := 2; taken[n.name]; i++ {
			n.name = base + strconv.Itoa(i)
		}
		taken[n.name] = true
	}
}

func (s *survey) report(ctx context.Context) (plugin.Discovery, error) {
	found := plugin.Discovery{Shared: plugin.Values{"gcp_config": s.config(s.zone)}}
	for _, n := range s.nodes {
		template := plugin.Template{Name: n.name, Type: n.typeName(), Properties: n.evaluate(func(a attribute) any {
			return object{"get_attribute": []any{a.of.name, a.name}}
		})}
		if s.query.Own {
			if err := s.adopt(ctx, n); err != nil {
				return found, fmt.Errorf("take over %s: %w", n.ref, err)
			}
			template.State = *n.state
		}
		for _, l := range n.links {
			memo, err := s.adoptLink(ctx, n, l)
			if err != nil {
				return found, fmt.Errorf("take over the relationship of %s to %s: %w", n.ref, l.target.ref, err)
			}
			template.Links = append(template.Links, plugin.TemplateLink{Type: l.typeName(), Target: l.target.name, Memo: memo})
		}
		found.Templates = append(found.Templates, template)
	}
	found.Warnings = s.warnings
	return found, nil
}

func (n *node) typeName() string { return "cloudify.nodes.gcp." + n.kind.nodeType }

func (l link) typeName() string {
	if l.relationship == "" {
		return "cloudify.relationships.depends_on"
	}
	return "cloudify.relationships.gcp." + l.relationship
}

// attribute stands, among properties, for a runtime property of another node.
type attribute struct {
	of   *node
	name string
}

func (n *node) evaluate(resolve func(attribute) any) object {
	return fields.Rewrite(n.properties, func(value any) any {
		if a, isAttribute := value.(attribute); isAttribute {
			return resolve(a)
		}
		return value
	}).(object)
}
