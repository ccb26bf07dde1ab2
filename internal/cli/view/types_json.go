package view

import (
	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

type typeJSON struct {
	Name        string          `json:"name"`
	Kind        string          `json:"kind"`
	DerivedFrom string          `json:"derived_from,omitempty"`
	Aliases     []string        `json:"aliases,omitempty"`
	Package     string          `json:"package,omitempty"`
	Description string          `json:"description"`
	Properties  []propertyJSON  `json:"properties"`
	Operations  []operationJSON `json:"operations"`
}

type propertyJSON struct {
	Name          string         `json:"name"`
	Type          string         `json:"type,omitempty"`
	Description   string         `json:"description,omitempty"`
	Required      bool           `json:"required"`
	Default       any            `json:"default,omitempty"`
	InheritedFrom string         `json:"inherited_from,omitempty"`
	Fields        []propertyJSON `json:"fields,omitempty"`
}

type operationJSON struct {
	Name           string         `json:"name"`
	Side           string         `json:"side,omitempty"`
	Implementation string         `json:"implementation"`
	Inputs         []propertyJSON `json:"inputs"`
}

func (t *catalogType) json() typeJSON {
	described := typeJSON{t.Name, "node", t.Parent, t.aliases, t.Package, t.Description, propertiesJSON(t.Properties), []operationJSON{}}
	if t.Relationship {
		described.Kind = "relationship"
	}
	for _, o := range t.Operations {
		described.Operations = append(described.Operations, operationJSON{o.Name, o.Side, o.Implementation, propertiesJSON(o.Inputs)})
	}
	return described
}

func propertiesJSON(properties []blueprint.PropertyInfo) []propertyJSON {
	list := make([]propertyJSON, len(properties))
	for i, p := range properties {
		list[i] = propertyJSON{p.Name, p.Type, p.Description, p.Required, p.Default, "", propertiesJSON(p.Fields)}
		if p.Inherited {
			list[i].InheritedFrom = p.From
		}
	}
	return list
}
