// Package monitoring holds the node types of Cloud Monitoring.
package monitoring

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

type object = lifecycle.Object

// Types returns them.
func Types() []*lifecycle.Type {
	return []*lifecycle.Type{group(), uptimeCheck(), timeSeries()}
}

func projectOf(s *lifecycle.Spec) string {
	if id := s.Text("project_id"); id != "" {
		return "projects/" + s.Public(strings.TrimPrefix(id, "projects/"))
	}
	return generic.Project(s)
}

// standIn is the name of an object until GCP has chosen one, or the id of an existing one.
var standIn = generic.Named(`[^/]+`, "no slash", generic.ByInstance)
