package lifecycle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// GCPConfig is a subject's gcp_config: where it works, and as whom.
type GCPConfig struct {
	// Property is gcp_config or client_config.
	Property string

	spec   *Spec
	values Object
	// offline forbids looking for default credentials.
	offline bool
	client  func() (*gcp.Client, error)
	// nodeDefaults are the parts of the location that the node took from elsewhere than the blueprint.
	nodeDefaults plugin.Values
}

// clients keeps one client for each way of access, so that a key is parsed once
// and limits are shared.
type clients struct{ byAccess sync.Map }

func (c *clients) get(ctx context.Context, access gcp.Access) (*gcp.Client, error) {
	key, err := json.Marshal(access)
	if err != nil {
		return nil, fmt.Errorf("encode the configuration: %w", err)
	}
	connect, found := c.byAccess.Load(string(key))
	if !found {
		connect, _ = c.byAccess.LoadOrStore(string(key), sync.OnceValues(func() (*gcp.Client, error) { return gcp.NewClient(ctx, access) }))
	}
	return connect.(func() (*gcp.Client, error))()
}

func (s *Spec) configure(ctx context.Context, pool *clients) {
	c := &GCPConfig{Property: "client_config", spec: s, values: Object{}, nodeDefaults: plugin.Values{}}
	s.Config = c
	if fields.IsZero(c.spec.Node.Properties[c.Property]) {
		c.Property = "gcp_config"
	}
	own := fields.FromContract(c.spec.Node.Properties[c.Property])
	given, isMap := own.(Object)
	switch {
	case own == fields.Unknown:
		given = Object{"auth": own, "project": own, "zone": own}
	case !isMap && !fields.IsZero(own):
		c.spec.Errorf(c.Property, "%s must be a map with keys such as project, zone and auth", c.Property)
	}
	maps.Copy(c.values, fields.FromContract(c.spec.Settings).(Object))
	for name, value := range given {
		if value != nil && value != "" {
			c.values[name] = value
		}
	}
	access := c.access()
	c.client = sync.OnceValues(func() (*gcp.Client, error) {
		// At another endpoint, all that was made would seem to be gone.
		for key, value := range c.values {
			if !access.Rehearsal && fields.As[Object](value) != nil && secret.Fits(key, "endpoints") && (!fields.Known(value) || mutation.IsSealed(Object{key: value})) {
				return nil, errors.New(c.Property + " is partly sealed; give the secret again, or set PROVISION_STATE_KEY to the state's key")
			}
		}
		return pool.get(ctx, access)
	})
	if access.Auth != nil {
		if client, err := c.client(); err == nil { // an error matters only to those who call
			c.spec.secrets = append(c.spec.secrets, client.Secrets()...)
		}
	}
}

var configKeys = []string{"auth", "endpoints", "impersonate_service_account", "network", "project", "region", "zone"}

// check reports unknown keys, since a misspelt project would send the work
// to the environment's. Cloudify ignored them but required auth, so beside auth
// they only warn.
func (c *GCPConfig) check() {
	report := c.spec.Errorf
	if c.values["auth"] != nil {
		report = c.spec.Warnf
	}
	for _, name := range fields.Keys(c.values) {
		if !slices.Contains(configKeys, name) {
			report(c.Property+"."+name, "%s has no key %q%s; its keys are %s",
				c.Property, name, spelling.Suggest(name, configKeys), strings.Join(configKeys, ", "))
		}
	}
}

func (c *GCPConfig) access() gcp.Access {
	access := gcp.Access{
		Auth:        c.values["auth"],
		Dir:         c.spec.Environment.BlueprintDir,
		Impersonate: fields.String(c.values, "impersonate_service_account"),
		Endpoints:   map[string]string{},
		Rehearsal:   c.spec.Environment.Rehearsal || c.spec.Environment.SandboxURL != "",
		SandboxURL:  c.spec.Environment.SandboxURL,
	}
	if !fields.Known(access.Auth) { // it is sealed or missing; a rehearsal can still use its project
		project := fields.String(access.Auth, "project_id")
		if access.Auth = nil; access.Rehearsal && fields.Known(project) {
			access.Auth = Object{"project_id": project}
		}
	}
	endpoints, _ := c.values["endpoints"].(Object)
	for api, address := range endpoints {
		if fields.Known(address) {
			access.Endpoints[api] = c.spec.Public(fields.Text(address))
		}
	}
	return access
}

// keyLacks reports whether auth is a key, as JSON text or a file, that does not name a project.
func (c *GCPConfig) keyLacks(project string) bool {
	auth := strings.TrimSpace(fields.Text(c.values["auth"]))
	if auth == "" || strings.HasPrefix(auth, "{") {
		return auth != "" && !strings.Contains(auth, project)
	}
	content, err := userfile.ReadText(c.spec.resolvePath(auth))
	return err == nil && !strings.Contains(string(content), project)
}

// credentialsKnown is false while a plan cannot yet tell who it would sign in as.
func (c *GCPConfig) credentialsKnown() bool {
	return c.spec.Environment.Rehearsal || fields.Known(fields.Pick(c.values, "auth", "impersonate_service_account", "endpoints"))
}

// Get returns one of its keys that names a place.
func (c *GCPConfig) Get(name string) string { return c.spec.Public(fields.String(c.values, name)) }
