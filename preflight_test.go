package gcpprovision

import (
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/preflight"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// roleOf asks the plugin for the role of one subject, as `provision check --permissions` does.
func roleOf(t *testing.T, subject plugin.Subject) preflight.Reply {
	t.Helper()
	served := Plugin().(*gcpPlugin)
	inputs := plugin.Values{"Action": int(plugin.ActionCreate), "Offline": true}
	result, err := served.Invoke(t.Context(), &plugin.Invocation{
		Subject: *preflight.Anywhere(subject), Operation: plugin.Operation{Task: preflight.Task, Inputs: inputs}, ReadOnly: true,
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	request := preflight.Request{Role: true, Subjects: []preflight.Subjects{{Needs: result.Attributes, Count: 1}}}
	found, err := served.Discover(t.Context(), plugin.Query{Parameters: plugin.Values{preflight.Parameter: request}})
	if err != nil {
		t.Fatal(err)
	}
	reply, err := fields.Convert[preflight.Reply](found.Shared)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func TestEveryTypeHasCheckedPermissions(t *testing.T) {
	// These call no API by themselves.
	callNothing := strings.Fields("compute.keypair compute.access compute.external_ip")
	// These call none until they are given something to do.
	work := plugin.Values{
		"services": []any{"run"}, "rules": []any{plugin.Values{"allowed": plugin.Values{"tcp": []any{"22"}}}}, "members": []any{"allUsers"},
		"policy": plugin.Values{"bindings": []any{plugin.Values{"role": "roles/viewer", "members": []any{"allUsers"}}}}, "kind": "pubsub/topics",
	}
	types := declaredTypes(t)
	for name := range types {
		subject := subjectOf(types, name)
		if len(subject.Operations) == 0 || slices.ContainsFunc(callNothing, func(module string) bool { return strings.Contains(subject.Operations[0].Task, module+".") }) {
			continue
		}
		for property, value := range work {
			if _, declared := subject.Node.Properties[property]; declared {
				subject.Node.Properties[property] = value
			}
		}
		subject.Node.Properties["use_external_resource"] = strings.HasSuffix(name, ".Snapshot")
		role := roleOf(t, subject)
		unsure := slices.ContainsFunc(role.Notes, func(note string) bool { return !strings.Contains(note, "cannot grant") })
		if unsure || len(role.Permissions)+len(role.Notes) == 0 {
			t.Errorf("%s is not in internal/preflight/table.go: %v", name, role)
		}
	}
}
