package view

import (
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/state"
)

type statusJSON struct {
	Deployment string         `json:"deployment"`
	Instances  []instanceJSON `json:"instances"`
}

type instanceJSON struct {
	ID                string `json:"id"`
	Node              string `json:"node"`
	Type              string `json:"type"`
	State             string `json:"state"`
	Resource          string `json:"resource,omitempty"`
	Retired           bool   `json:"retired,omitempty"`
	InFlight          bool   `json:"in_flight,omitempty"`
	RuntimeProperties any    `json:"runtime_properties"`
}

// Status lists a deployment's instances.
func (v *View) Status(deployment string, records []*state.Instance) error {
	if v.JSON {
		status := statusJSON{deployment, make([]instanceJSON, len(records))}
		for i, r := range records {
			status.Instances[i] = instanceJSON{r.Key, r.Node, r.Type, r.State, v.hidden.Redact(r.Claim), r.Retired, r.Pending != "", v.Out.redact(r.Attributes)}
		}
		return v.Out.JSON(status, true)
	}
	if len(records) == 0 {
		return nil
	}
	rows := [][]string{{"INSTANCE", "TYPE", "STATE", "NAME", "ADDRESS"}}
	for _, r := range records {
		first := func(names ...string) string {
			for _, name := range names {
				if text, _ := r.Attributes[name].(string); text != "" {
					return text
				}
			}
			return ""
		}
		condition := r.State
		if r.Retired {
			condition = "retired"
		}
		if r.Pending != "" {
			condition += ", in flight"
		}
		rows = append(rows, []string{r.Key, ShortType(r.Type), condition, first("name"), first("public_ip_address", "ip", "address", "IPAddress")})
	}
	if v.Out.terminal && tableWidth(rows) > v.Out.width() { // a default name only repeats the instance's id
		for i, row := range rows {
			rows[i] = slices.Delete(row, 3, 4)
		}
	}
	v.Out.Table(rows)
	return nil
}
