package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/plugin"
)

// blueprintText writes discovered templates, with their shared properties as anchors.
func blueprintText(found plugin.Discovery) ([]byte, error) {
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
		return nil, fmt.Errorf("write the blueprint: %w", err)
	}
	return text.Bytes(), nil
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
