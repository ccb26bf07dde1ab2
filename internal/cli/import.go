package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/plugin"
)

type importFlags struct {
	project, network, name, zone, out string
	own                               bool
}

func (a *app) importCommand() *cobra.Command {
	var f importFlags
	cmd := &cobra.Command{
		Use:   "import --project PROJECT --out FILE",
		Short: "Write a blueprint of what a project already holds",
		Long: `Write a blueprint of what a project already holds. Its nodes are external, so
nothing that you do with it deletes them. With --own the deployment takes them
over, and will update and delete them as if it had made them.`,
		Example: `  provision import --project my-project --out blueprint.yaml
  provision import --project my-project --network prod --out prod.yaml --own`,
		Args: arguments(0, 0),
		RunE: a.inSession(func(ctx context.Context, s *session, _ []string) error { return s.importProject(ctx, f) }),
	}
	set := cmd.Flags()
	set.StringVar(&f.project, "project", "", "the `PROJECT` to read")
	set.StringVar(&f.out, "out", "", "the `FILE` to write, which must not exist")
	set.StringVar(&f.network, "network", "", "only what is on this `NETWORK`")
	set.StringVar(&f.name, "name", "", "only resources whose name matches a `GLOB`")
	set.StringVar(&f.zone, "zone", "", "the blueprint's default `ZONE`")
	set.BoolVar(&f.own, "own", false, "take the resources into the deployment")
	return cmd
}

func (s *session) importProject(ctx context.Context, f importFlags) error {
	if f.out == "" {
		return errors.New("say where the blueprint goes, with --out FILE")
	}
	if _, err := os.Lstat(f.out); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s exists, and is left as it is; give --out a new file", f.out)
	}
	need := planning
	if f.own {
		need = changing
	}
	if err := s.open(ctx, need); err != nil {
		return err
	}
	if f.own && len(s.engine.Records()) > 0 {
		return fmt.Errorf("deployment %q is in use; import into a new one with -d NAME", s.flags.deployment)
	}
	environment, err := s.environment(ctx, need)
	if err != nil {
		return err
	}
	filters := plugin.Values{"project": f.project, "network": f.network, "name": f.name, "zone": f.zone}
	maps.DeleteFunc(filters, func(_ string, value any) bool { return value == "" })
	reading, cancel := s.untilStopped(ctx)
	defer cancel()
	found, err := s.plugins.Discover(reading, gcpPlugin, plugin.Query{Environment: environment, Parameters: filters, Own: f.own})
	if err != nil {
		return err
	}
	for _, warning := range found.Warnings {
		s.note("warning: %s", s.log.clean(warning))
	}
	if len(found.Templates) == 0 {
		return errors.New("nothing was found to import; check --project, --network and --name")
	}
	if f.own && !s.flags.yes && !s.flags.rehearsal() {
		for _, template := range found.Templates {
			s.note("  %s (%s)", template.Name, shortType(template.Type))
		}
		s.note("Deployment %q will own %s, and uninstall will delete them.", s.flags.deployment, plural(len(found.Templates), "resource"))
		if err := s.confirm(); err != nil {
			return err
		}
	}
	if err := writeBlueprint(f.out, found); err != nil {
		return err
	}
	if f.own {
		if err := s.adopt(ctx, f.out, found); err != nil {
			return fmt.Errorf("%s was written, but nothing was taken over: %w", f.out, err)
		}
	}
	if s.flags.json {
		return s.out.json(map[string]any{"file": f.out, "nodes": len(found.Templates), "owned": f.own}, true)
	}
	s.out.linef("Wrote %s with %s.", f.out, plural(len(found.Templates), "node"))
	return nil
}

func (s *session) adopt(ctx context.Context, path string, found plugin.Discovery) error {
	l, err := s.load(ctx, path, false)
	if err != nil {
		return err
	}
	if l.diagnostics.HasErrors() {
		return l.diagnostics
	}
	return s.engine.Adopt(ctx, l.model, l.inputs, found.Templates)
}

// writeBlueprint writes discovered templates, with their shared properties as anchors.
func writeBlueprint(path string, found plugin.Discovery) error {
	var d document
	definitions, templates := d.mapping(), d.mapping()
	anchors := map[string]*yaml.Node{}
	for _, name := range slices.Sorted(maps.Keys(found.Shared)) {
		anchors[name] = d.value(found.Shared[name])
		anchors[name].Anchor = name
		d.put(definitions, name, anchors[name])
	}
	for _, template := range found.Templates {
		d.put(templates, template.Name, d.template(template, anchors))
	}
	root := d.mapping()
	d.put(root, "tosca_definitions_version", d.value("cloudify_dsl_1_3"))
	d.put(root, "imports", d.value([]string{"cloudify/types/types.yaml", "plugin:" + gcpPlugin.PackageName}))
	if len(anchors) > 0 {
		d.put(root, "dsl_definitions", definitions)
	}
	d.put(root, "node_templates", templates)

	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(d.err, encoder.Encode(root), encoder.Close()); err != nil {
		return fmt.Errorf("write the blueprint: %w", err)
	}
	// Startup scripts may hold secrets, hence the mode.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("write the blueprint: %w", err)
	}
	_, err = text.WriteTo(file)
	return errors.Join(err, file.Close())
}

// document builds YAML whose keys keep their order. It keeps its first error.
type document struct{ err error }

func (*document) mapping() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

func (d *document) put(mapping *yaml.Node, key string, value *yaml.Node) {
	mapping.Content = append(mapping.Content, d.value(key), value)
}

func (d *document) value(value any) *yaml.Node {
	node := new(yaml.Node)
	if err := node.Encode(value); err != nil && d.err == nil {
		d.err = err
	}
	inlineFunctions(node)
	return node
}

func inlineFunctions(node *yaml.Node) {
	if node.Kind == yaml.MappingNode && len(node.Content) == 2 && slices.Contains([]string{"get_attribute", "get_input", "get_secret"}, node.Content[0].Value) {
		node.Style = yaml.FlowStyle
	}
	for _, child := range node.Content {
		inlineFunctions(child)
	}
}

func (d *document) template(template plugin.Template, anchors map[string]*yaml.Node) *yaml.Node {
	properties := d.mapping()
	keys := slices.Sorted(maps.Keys(template.Properties))
	// The name reads best first, and the settings last.
	rank := map[string]int{"name": -2, "use_external_resource": -1, "additional_settings": 1}
	slices.SortStableFunc(keys, func(a, b string) int { return rank[a] - rank[b] })
	for _, key := range keys {
		d.put(properties, key, d.value(template.Properties[key]))
	}
	for _, name := range slices.Sorted(maps.Keys(anchors)) {
		if _, own := template.Properties[name]; !own {
			d.put(properties, name, &yaml.Node{Kind: yaml.AliasNode, Value: name, Alias: anchors[name]})
		}
	}
	node := d.mapping()
	d.put(node, "type", d.value(template.Type))
	d.put(node, "properties", properties)
	if len(template.Links) > 0 {
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, link := range template.Links {
			entry := d.mapping()
			d.put(entry, "type", d.value(link.Type))
			d.put(entry, "target", d.value(link.Target))
			list.Content = append(list.Content, entry)
		}
		d.put(node, "relationships", list)
	}
	return node
}
