package view

import (
	"fmt"

	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

type deploymentJSON struct {
	Name      string `json:"name"`
	Sandbox   bool   `json:"sandbox"`
	Instances int    `json:"instances"`
	Started   int    `json:"started"`
	Blueprint string `json:"blueprint_dir"`
	Error     string `json:"error,omitempty"`
}

// Deployments lists those of a state location.
func (v *View) Deployments(where string, deployments []workspace.Summary) error {
	list, rows := []deploymentJSON{}, [][]string{{"DEPLOYMENT", "CLOUD", "STARTED", "FOLDER"}}
	for _, d := range deployments {
		cloud, failure := "gcp", ""
		if d.Rehearsal {
			cloud = "sandbox"
		}
		if d.Err != nil {
			failure = d.Err.Error()
		}
		list = append(list, deploymentJSON{d.Name, d.Rehearsal, d.Instances, d.Started, d.BlueprintDir, failure})
		rows = append(rows, []string{d.Name, cloud, fmt.Sprintf("%d/%d", d.Started, d.Instances), d.BlueprintDir + failure})
	}
	switch {
	case v.JSON:
		return v.Out.JSON(map[string]any{"deployments": list}, true)
	case len(list) == 0:
		v.Note("There are no deployments in %s.", where)
	default:
		v.Out.Table(rows)
	}
	return nil
}
