package gce

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// EntryFields is [mutation.Restorer.EntryFields] for the relationships of the first release.
func EntryFields(value any) string {
	ref := gcp.ParseRef(fields.Text(value))
	switch _, isList := value.([]any); {
	case isList:
		return "tags"
	case ref.Collection() == "instances":
		return "instance"
	case ref.Collection() == "disks":
		return "source"
	case ref != "":
		return "group"
	}
	return "deviceName mode boot autoDelete address"
}

// IsVirtual reports whether a ref is a security group's, which is only a tag.
func IsVirtual(ref gcp.Ref) bool { return strings.Contains(string(ref), "/securityGroups/") }
