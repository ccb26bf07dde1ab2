package blueprint

import (
	"encoding/json"
	"slices"
)

// schema is a JSON Schema of draft 7, which is what editors know best.
type schema = map[string]any

// JSONSchema returns a schema of blueprints, for yaml-language-server. It knows
// the properties of the base types and of every package's. A type that a
// blueprint defines itself may have any.
func JSONSchema(options Options) ([]byte, error) {
	catalog, err := Catalog(options)
	if err != nil {
		return nil, err
	}
	var nodes, relationships []TypeInfo
	for _, t := range catalog {
		if t.Relationship {
			relationships = append(relationships, t)
		} else {
			nodes = append(nodes, t)
		}
	}
	root := blueprintSchema()
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", "Blueprint"
	root["definitions"] = schema{
		"function":             functionSchema(),
		"declarations":         mapOf(declarationSchema()),
		"type_interfaces":      interfacesSchema(refTo("declarations")),
		"interfaces":           interfacesSchema(schema{"type": []string{"object", "null"}}),
		"node_type_name":       typeNameSchema(nodes),
		"relationship_name":    typeNameSchema(relationships),
		"node_template":        withProperties(nodeSchema(), nodes),
		"relationship_in_node": withProperties(relationshipSchema(), relationships),
	}
	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}

func refTo(definition string) schema { return schema{"$ref": "#/definitions/" + definition} }

// mergeKey admits <<, which some editors leave in the document.
var mergeKey = schema{"^<<$": true}

func objectOf(properties schema) schema {
	return schema{"type": []string{"object", "null"}, "properties": properties, "patternProperties": mergeKey, "additionalProperties": false}
}

func mapOf(value any) schema {
	return schema{"type": []string{"object", "null"}, "patternProperties": mergeKey, "additionalProperties": value}
}

func listOf(item any) schema { return schema{"type": []string{"array", "null"}, "items": item} }

// keysOf is an object with the keys that the loader allows, some with a schema.
func keysOf(keys []string, known schema) schema {
	properties := schema{}
	for _, key := range keys {
		if properties[key] = known[key]; known[key] == nil {
			properties[key] = true
		}
	}
	return objectOf(properties)
}

func described(description string, s schema) schema {
	s["description"] = description
	return s
}

// suggested offers names for completion, and admits any other.
func suggested(names []string) schema {
	return schema{"anyOf": []schema{{"enum": names}, {"type": "string"}}}
}

func blueprintSchema() schema {
	typesOf := func(section, names string) schema {
		known := schema{"derived_from": refTo(names), "properties": refTo("declarations")}
		for _, key := range interfaceKeys[section] {
			known[key] = refTo("type_interfaces")
		}
		keys := slices.Concat(typeKeys, interfaceKeys[section])
		if section == nodeTypes {
			keys = append(keys, installBefore, installAfter)
		}
		return mapOf(keysOf(keys, known))
	}
	outputs := func() schema { return mapOf(keysOf(outputKeys, nil)) }
	executor := schema{"executor": schema{"enum": []string{centralExecutor, hostExecutor}}}
	return keysOf(sortedKeys(sectionRules), schema{
		versionKey:        described("The version of the language.", schema{"enum": versionNames}),
		"imports":         described("Files, URLs and plugin:NAME packages to merge in.", listOf(schema{"type": []string{"string", "object"}})),
		"dsl_definitions": described("A place for YAML anchors.", schema{}),
		"inputs":          described("Values that are given at install.", mapOf(declarationSchema())),
		"node_templates":  described("The things to make.", mapOf(refTo("node_template"))),
		nodeTypes:         described("Node types of your own.", typesOf(nodeTypes, "node_type_name")),
		relationshipTypes: described("Relationship types of your own.", typesOf(relationshipTypes, "relationship_name")),
		dataTypes:         described("Shapes of maps, for properties and inputs.", mapOf(keysOf(typeKeys, schema{"properties": refTo("declarations")}))),
		"plugins":         described("Programs that implement operations.", mapOf(keysOf(sortedKeys(pluginKeys), executor))),
		"groups":          described("Sets of nodes, which a policy can scale as a unit.", mapOf(keysOf(groupKeys, schema{"members": listOf(true)}))),
		"policies":        described("How groups scale.", mapOf(keysOf(policyKeys, schema{"type": suggested([]string{scalingPolicy}), "targets": listOf(true)}))),
		"outputs":         described("Values to show after an install.", outputs()),
		"capabilities":    described("More outputs.", outputs()),
	})
}

func functionSchema() schema {
	properties, anyOne := schema{"type": true}, []schema{}
	for _, name := range sortedKeys(functions) {
		description := "Not supported: it needs a Cloudify Manager."
		if form := functions[name].form; form != "" {
			description = "Takes " + form + "."
		}
		properties[name] = schema{"description": description}
		anyOne = append(anyOne, schema{"required": []string{name}})
	}
	return schema{"type": "object", "properties": properties, "additionalProperties": false, "anyOf": anyOne}
}

func declarationSchema() schema {
	return keysOf(propertyKeys, schema{"type": suggested(valueTypes), "constraints": listOf(true)})
}

func interfacesSchema(inputs schema) schema {
	operation := keysOf(operationKeys, schema{
		"inputs": inputs, "executor": schema{"enum": []string{centralExecutor, hostExecutor, autoExecutor}},
	})
	operation["type"] = []string{"object", "string", "null"}
	return mapOf(mapOf(operation))
}

func nodeSchema() schema {
	return keysOf(nodeKeys, schema{
		"type": refTo("node_type_name"), "interfaces": refTo("interfaces"), "relationships": listOf(refTo("relationship_in_node")),
		"instances":    objectOf(schema{"deploy": true}),
		"capabilities": objectOf(schema{"scalable": objectOf(schema{"properties": keysOf(scaleKeys, nil)})}),
	})
}

func relationshipSchema() schema {
	return keysOf(relationshipKeys, schema{
		"type": refTo("relationship_name"), "source_interfaces": refTo("interfaces"), "target_interfaces": refTo("interfaces"),
	})
}

func typeNameSchema(types []TypeInfo) schema {
	var names, descriptions []string
	for _, t := range types {
		description := t.Description
		if description == "" {
			description = "Derives from " + t.Parent + "."
		}
		names, descriptions = append(names, t.Name), append(descriptions, description)
	}
	return schema{"anyOf": []schema{{"enum": names, "enumDescriptions": descriptions}, {"type": "string"}}}
}

// withProperties holds a template's properties to its type. Types that have the
// same ones, as two spellings do, share a rule.
func withProperties(template schema, types []TypeInfo) schema {
	var shapes table
	var names [][]string
	for _, t := range types {
		i := shapes.add(propertiesSchema(t.Properties))
		if int(i) == len(names) {
			names = append(names, nil)
		}
		names[i] = append(names[i], t.Name)
	}
	rules := make([]schema, len(names))
	for i := range rules {
		rules[i] = schema{
			"if":   schema{"required": []string{"type"}, "properties": schema{"type": schema{"enum": names[i]}}},
			"then": schema{"properties": schema{"properties": shapes.items[i]}},
		}
	}
	template["allOf"] = rules
	return template
}

func propertiesSchema(properties []PropertyInfo) schema {
	schemas := schema{}
	for _, p := range properties {
		s := described(p.Description, schema{})
		if p.HasDefault {
			s["default"] = p.Default
		}
		if forms := valueForms(p); forms != nil {
			s["anyOf"] = append(forms, refTo("function"), schema{"enum": []any{nil, ""}})
		}
		schemas[p.Name] = s
	}
	return objectOf(schemas)
}

// valueForms returns nil where anything goes, as it does for strings and lists.
// Editors read YAML 1.2, in which "yes" and 1_000 are text.
func valueForms(p PropertyInfo) []schema {
	switch {
	case p.Fields != nil:
		return []schema{propertiesSchema(p.Fields)}
	case p.Type == "dict":
		return []schema{{"type": "object"}}
	case p.Type == "boolean":
		return []schema{{"type": "boolean"}, {"type": "string", "pattern": "^([Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|true|True|TRUE|false|False|FALSE)$"}}
	case p.Type == "integer", p.Type == "float":
		return []schema{{"type": "number"}, {"type": "string", "pattern": `^[-+]?[0-9][0-9_.]*$`}}
	}
	return nil
}
