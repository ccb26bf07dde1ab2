package cloudinit

import (
	input "github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// inherit keeps the text that Cloudify rendered, and notes which part of it came from the blueprint.
func inherit(subject *plugin.Subject) plugin.Changes {
	if len(updates(subject)) == 0 {
		return plugin.Changes{}
	}
	changes := render(subject, input.New(subject.Node.Properties), nil)
	if text, _ := subject.Node.Attributes["cloud_config"].(string); text != "" && len(changes.Secrets) > 0 {
		changes.Secrets = append(changes.Secrets, text)
	}
	changes.Attributes = nil
	return changes
}
