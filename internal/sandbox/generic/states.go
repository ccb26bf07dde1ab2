package generic

import (
	"slices"
)

const (
	stateReady  = "ready"
	stateFailed = "failed"
)

// stateWords are what the APIs call each stage of an object's life, the likeliest first.
var stateWords = map[string][]string{
	stateReady: {
		"READY", "ACTIVE", "RUNNABLE", "RUNNING", "ENABLED", "AVAILABLE", "SUCCEEDED", "CREATED", "STABLE", "PROVISIONED",
		"DEPLOYED", "CONNECTED", "HEALTHY", "COMPLETE", "COMPLETED",
	},
	stateFailed: {"FAILED", "ERROR"},
	verbCreate:  {"CREATING", "PROVISIONING", "PENDING_CREATE"},
	verbUpdate:  {"UPDATING", "RECONCILING"},
	verbDelete:  {"DELETING", "STOPPING", "PENDING_DELETE"},
}

// stateField finds the field in which the server reports the stage. Some APIs have one that the client sets instead.
func stateField(schema string) (name string, values []string) {
	for _, name := range []string{"state", "lifecycleState", "status"} {
		if f := fieldAt(schema, name); f.Type == "string" && f.Enum != nil && (f.OutputOnly || stateValue(f.Enum, verbCreate) != "") {
			return name, f.Enum
		}
	}
	return "", nil
}

func stateValue(values []string, stage string) string {
	for _, word := range stateWords[stage] {
		for _, prefix := range []string{"", "STATE_", "STATUS_"} {
			if slices.Contains(values, prefix+word) {
				return prefix + word
			}
		}
	}
	return ""
}

// setState leaves the state as it is if the API has no word for the stage.
func setState(schema string, body object, stage string) {
	name, values := stateField(schema)
	if value := stateValue(values, stage); value != "" {
		body[name] = value
	}
}
