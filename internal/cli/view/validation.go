package view

import (
	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

type validationJSON struct {
	Valid       bool                `json:"valid"`
	Diagnostics []diagnosticJSON    `json:"diagnostics"`
	Nodes       map[string]nodeJSON `json:"nodes"`
}

type nodeJSON struct {
	Type          string             `json:"type"`
	Instances     int                `json:"instances"`
	Relationships []relationshipJSON `json:"relationships"`
}

type relationshipJSON struct {
	Type   string `json:"type"`
	Target string `json:"target"`
}

func nodesJSON(model *blueprint.Model, counts map[string]int) map[string]nodeJSON {
	nodes := map[string]nodeJSON{}
	if model == nil {
		return nodes
	}
	for _, node := range model.Nodes {
		described := nodeJSON{Type: node.Types[0], Instances: counts[node.Name], Relationships: []relationshipJSON{}}
		for _, r := range node.Relationships {
			described.Relationships = append(described.Relationships, relationshipJSON{r.Types[0], r.Target})
		}
		nodes[node.Name] = described
	}
	return nodes
}

// Validation prints what validate found. The model is nil if it did not load.
func (v *View) Validation(path string, model *blueprint.Model, counts map[string]int, found blueprint.Diagnostics) error {
	if v.JSON {
		return v.Out.JSON(validationJSON{!found.HasErrors(), v.diagnosticsJSON(found), nodesJSON(model, counts)}, true)
	}
	if v.Diagnostics(found); !found.HasErrors() {
		total := 0
		for _, count := range counts {
			total += count
		}
		v.Out.Linef("%s is valid: %s, %s.", path, Plural(len(counts), "node"), Plural(total, "instance"))
	}
	return nil
}
