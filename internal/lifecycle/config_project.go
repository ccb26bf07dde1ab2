package lifecycle

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// rehearsalProject is the one that a rehearsal falls back on.
const rehearsalProject = "sandbox-project"

// Project returns the configured project, as the parent of other refs.
func (c *GCPConfig) Project() gcp.Ref {
	return gcp.Ref("projects/" + c.spec.Public(c.projectID()))
}

func (c *GCPConfig) projectID() string {
	project := cmp.Or(c.spec.ExternalRef().Project(), c.Get("project"))
	if project == "" {
		project, _ = c.installedDefault("project", gcp.Ref.Project)
	}
	if !c.credentialsKnown() {
		return cmp.Or(project, fields.Unknown)
	}
	client, err := c.client()
	switch {
	case err != nil, project != "":
	case c.offline:
		project = cmp.Or(client.KnownProject(), fields.Unknown)
	default:
		if project, err = client.Project(); project != "" {
			c.nodeDefaults["project"] = project
		}
	}
	if err != nil {
		c.spec.Errorf(c.Property+".auth", "%v", err)
	} else if project == rehearsalProject && c.Get("project") == "" && c.spec.ExternalRef() == "" && c.keyLacks(project) {
		c.spec.Warnf(c.Property+".auth", "no project_id can be read from the key, so the rehearsal is in %s; give the whole key file", project)
	} else if project == "" {
		c.spec.Errorf(c.Property, "no project is set; give %s.project, or set GOOGLE_PROJECT", c.Property)
	} else if strings.ContainsAny(project, "/ ") {
		c.spec.Errorf(c.Property+".project", "%q is not a project's id", project)
	}
	return cmp.Or(project, fields.Unknown)
}
