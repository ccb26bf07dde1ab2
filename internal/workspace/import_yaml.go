package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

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
	switch value := value.(type) {
	case map[string]any:
		node := d.mapping()
		for _, key := range slices.Sorted(maps.Keys(value)) {
			d.put(node, key, d.value(value[key]))
		}
		if len(value) == 1 && (value["get_attribute"] != nil || value["get_property"] != nil) {
			node.Style = yaml.FlowStyle
		}
		return node
	case []any:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range value {
			node.Content = append(node.Content, d.value(item))
		}
		return node
	case string:
		// The library writes a block that it cannot read back, for some texts that start with a blank.
		if value != strings.TrimLeftFunc(value, unicode.IsSpace) || value == "<<" {
			return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value, Style: yaml.DoubleQuotedStyle}
		}
	}
	node := new(yaml.Node)
	if err := node.Encode(value); err != nil && d.err == nil {
		d.err = err
	}
	return node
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
