// Package importer describes a live project as node templates.
package importer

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

// Node is a live object on its way to being a template.
type Node struct {
	kind *Kind
	Ref  gcp.Ref
	Live object
	// Groups are those that a VM is in.
	Groups []*Node
	// Endpoints are a network endpoint group's, and Image is the source of a disk.
	Endpoints []object
	Image     object
	// Want is the object as an insert would ask for it. Settings are those that its type has set.
	Want, Settings object

	// Selected objects become templates. One that is only needed by another is external.
	Selected, external bool
	leftOut            bool // no node can name it
	name               string
	Properties         object
	links              []link
	state              *plugin.Changes
}

// External reports whether a takeover leaves the object out.
func (n *Node) External() bool { return n.external }

const containedIn = "contained_in"

type link struct {
	relationship string // the short name of one of ours, containedIn, or "" for depends_on
	target       *Node
}

// Survey is one project as it was read.
type Survey struct {
	plugin  *lifecycle.Plugin
	client  *gcp.Client
	Query   plugin.Query
	Project string
	Zone    string // of the shared configuration

	Nodes    []*Node // in the order of kinds, then of the API's lists
	ByRef    map[gcp.Ref]*Node
	byIP     map[string]*Node // reserved addresses
	settings object           // the project's own
	warnings []string
	images   map[gcp.Ref]object
}

// Discover implements [plugin.Discoverer]. The parameters are project, and the
// optional filters network, name (a glob) and zone. With kinds, a list, it reads
// those of the API table instead, within any location and parent. With only a
// parent, such as a folder, it reads that in place of the project. [Grants] and [Projects] add those.
func Discover(ctx context.Context, p *lifecycle.Plugin, types []*lifecycle.Type, query plugin.Query) (plugin.Discovery, error) {
	environment := query.Environment
	client, err := gcp.NewClient(ctx, gcp.Access{Rehearsal: environment.Rehearsal || environment.SandboxURL != "", SandboxURL: environment.SandboxURL})
	if err != nil {
		return plugin.Discovery{}, err
	}
	s := &Survey{plugin: p, client: client, Query: query, Project: fields.String(query.Parameters, "project"), ByRef: map[gcp.Ref]*Node{}, byIP: map[string]*Node{}, images: map[gcp.Ref]object{}}
	if s.Project == "" {
		if s.Project, err = client.Project(); err != nil || s.Project == "" {
			return plugin.Discovery{}, cmp.Or(err, errors.New("no project is set; name the one to read"))
		}
	}
	kinds, named, parent := kindsOf(types), fields.Texts(query.Parameters["kinds"]), s.scope().Parent
	if query.Parameters["network"] != nil && (len(named) > 0 || parent != "") {
		err = errors.New("--network does not go with --kind or --parent; narrow it with --location or --name")
	} else if len(named) > 0 {
		err = s.readNamed(ctx, kinds, named)
	} else {
		err = s.read(ctx, within(kinds, parent))
	}
	if err == nil {
		err = s.readOptional(ctx, kinds)
	}
	if err == nil {
		err = s.filter()
	}
	for _, k := range kinds {
		if err == nil && k.PolicyOf != "" {
			err = s.readPolicies(ctx, k)
		}
	}
	if err != nil {
		return plugin.Discovery{}, err
	}
	if s.describe(); len(named) == 0 && parent == "" {
		s.warnOfSkipped(ctx)
	}
	return s.report(ctx)
}

// config returns the gcp_config for a zone, which may be "".
func (s *Survey) config(zone string) object {
	if zone == "" {
		return object{"project": s.Project}
	}
	return object{"project": s.Project, "zone": zone}
}

// describe gives each selected object its name, properties and relationships.
func (s *Survey) describe() {
	s.Zone = fields.String(s.Query.Parameters, "zone")
	for _, n := range s.Nodes {
		if n.Selected {
			s.Zone = cmp.Or(s.Zone, n.Ref.Zone())
		}
	}
	// Backwards, since describing an object may call for those that it depends on.
	for _, n := range slices.Backward(s.Nodes) {
		if !n.Selected {
			continue
		}
		n.Properties = object{"name": n.Name()}
		n.Want, n.Settings = n.Writable(), object{}
		d := &Describer{Survey: s, Node: n}
		n.kind.Describe(d)
		d.WarnOfSecrets(n)
	}
	s.Nodes = slices.DeleteFunc(s.Nodes, func(n *Node) bool { return !n.Selected })
	taken := map[string]bool{}
	for _, n := range s.Nodes {
		base := strings.ReplaceAll(gcp.Name(strings.NewReplacer("./", "-", ".", "-", "*", "any").Replace(n.title())), "-", "_")
		n.name = base
		if taken[n.name] {
			base += "_" + strings.ToLower(n.kind.NodeType)
			n.name = base
		}
		for i := 2; taken[n.name]; i++ {
			n.name = base + strconv.Itoa(i)
		}
		taken[n.name] = true
	}
}

// title is what a node's name is made from.
func (n *Node) title() string {
	switch {
	case n.kind.PolicyOf != "":
		return strings.ReplaceAll(n.links[0].target.name, "_", "-") + "-policy"
	case n.kind.API == "", n.kind.Option == Projects:
		return n.Ref.Name()
	case n.Table().ServerNamed():
		return cmp.Or(fields.String(n.Live, "displayName"), n.Name())
	}
	return n.Name()
}

func (s *Survey) report(ctx context.Context) (plugin.Discovery, error) {
	found := plugin.Discovery{Shared: plugin.Values{"gcp_config": s.config(s.Zone)}}
	for _, n := range s.Nodes {
		if err := s.adopt(ctx, n); err != nil {
			return found, fmt.Errorf("describe %s: %w", n.Ref, err)
		}
		if n.leftOut {
			continue
		}
		template := plugin.Template{Name: n.name, Type: n.typeName(), Properties: n.written()}
		if s.Query.Own {
			template.State = *n.state
		}
		for _, l := range n.links {
			memo, err := s.adoptLink(ctx, n, l)
			if err != nil {
				return found, fmt.Errorf("take over the relationship of %s to %s: %w", n.Ref, l.target.Ref, err)
			}
			template.Links = append(template.Links, plugin.TemplateLink{Type: l.typeName(), Target: l.target.name, Memo: memo})
		}
		found.Templates = append(found.Templates, template)
	}
	found.Warnings = s.warnings
	return found, nil
}

func (n *Node) typeName() string { return "cloudify.nodes.gcp." + n.kind.NodeType }

func (l link) typeName() string {
	switch l.relationship {
	case "":
		return "cloudify.relationships.depends_on"
	case containedIn:
		return "cloudify.relationships." + containedIn
	}
	return "cloudify.relationships.gcp." + l.relationship
}
