package lifecycle

import (
	"maps"
	"os"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// A blueprint may leave the project, region and zone to the environment. The
// engine keeps what an install found there, so that later commands agree with it.

var locationVariables = map[string][]string{
	"zone":   {"GOOGLE_ZONE", "GCLOUD_ZONE", "CLOUDSDK_COMPUTE_ZONE"},
	"region": {"GOOGLE_REGION", "GCLOUD_REGION", "CLOUDSDK_COMPUTE_REGION"},
}

func fromEnvironment(name string) string {
	for _, variable := range locationVariables[name] {
		if value := os.Getenv(variable); value != "" {
			return value
		}
	}
	return ""
}

// installedDefault returns a default as it was last installed. A state from
// before defaults were kept has it only in the location of the node's object.
func (c *GCPConfig) installedDefault(name string, partOf func(gcp.Ref) string) (value string, found bool) {
	if !c.spec.Installed {
		return "", false
	}
	if value, found = c.spec.Defaults[name].(string); found {
		return value, true
	}
	if rec := c.spec.recordOf(c.spec.Self()); partOf(rec.Ref) != "" {
		c.nodeDefaults[name] = partOf(rec.Ref)
		return partOf(rec.Ref), true
	}
	return "", false
}

// Default returns the zone or the region for a blueprint that gives none.
func (c *GCPConfig) Default(name string, partOf func(gcp.Ref) string) string {
	if value, found := c.installedDefault(name, partOf); found {
		return value
	}
	return fromEnvironment(name)
}

// takenDefaults returns what the engine should keep. An install gives the whole
// environment, for the nodes that have no instance yet.
func (c *GCPConfig) takenDefaults() (all, own plugin.Values) {
	if c.spec.Installed {
		return nil, c.nodeDefaults
	}
	all = plugin.Values{"zone": fromEnvironment("zone"), "region": fromEnvironment("region")}
	if c.values["auth"] == nil { // otherwise the project is that of the node's own key
		maps.Copy(all, c.nodeDefaults)
		return all, nil
	}
	return all, c.nodeDefaults
}
