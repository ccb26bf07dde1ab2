package view

import (
	"github.com/gcp-provision/gcp-provision/internal/engine"
)

// resultJSON is the one line that a changing command writes to stdout with --json.
type resultJSON struct {
	Event       string         `json:"event"`
	Succeeded   bool           `json:"succeeded"`
	Seconds     float64        `json:"seconds"`
	Counts      map[string]int `json:"counts"`
	Done        []outcomeJSON  `json:"done"`
	Failed      []outcomeJSON  `json:"failed"`
	Ignored     []outcomeJSON  `json:"ignored"`
	Interrupted []outcomeJSON  `json:"interrupted"`
	NotStarted  []outcomeJSON  `json:"not_started"`
	Skipped     []outcomeJSON  `json:"skipped"`
	Longest     []outcomeJSON  `json:"longest_chain"`
	Outputs     any            `json:"outputs,omitempty"`
}

type outcomeJSON struct {
	Deployment string  `json:"deployment,omitempty"`
	Node       string  `json:"node"`
	Instance   string  `json:"instance"`
	Step       string  `json:"step"`
	Verb       string  `json:"verb,omitempty"`
	Operation  string  `json:"operation,omitempty"`
	Seconds    float64 `json:"seconds,omitempty"`
	Message    string  `json:"message,omitempty"`
}

func (v *View) resultJSON(report *engine.Report, completed bool, outputs map[string]any) resultJSON {
	outcomes := func(list []engine.Outcome) []outcomeJSON {
		described := make([]outcomeJSON, len(list))
		for i, o := range list {
			described[i] = outcomeJSON{Deployment: o.Deployment, Node: o.Node, Instance: o.Instance, Step: o.Verb, Verb: o.Change, Seconds: o.Elapsed.Seconds()}
			if o.Err != nil {
				described[i].Message = v.hidden.Redact(o.Err.Error())
			}
		}
		return described
	}
	result := resultJSON{
		Event: "result", Succeeded: completed && report.Succeeded(), Seconds: report.Elapsed.Seconds(), Counts: countDone(report),
		Done: outcomes(report.Done), Failed: outcomes(report.Failed), Ignored: outcomes(report.Ignored), Longest: outcomes(report.Longest),
		Interrupted: outcomes(report.Interrupted), NotStarted: outcomes(report.NotStarted), Skipped: []outcomeJSON{},
	}
	for _, e := range report.Skipped {
		result.Skipped = append(result.Skipped, outcomeJSON{
			Deployment: e.Deployment, Node: e.Node, Instance: e.Instance, Step: e.Verb, Operation: e.Operation, Message: v.hidden.Redact(e.Message),
		})
	}
	if outputs != nil {
		result.Outputs = v.Out.redact(outputs)
	}
	return result
}
