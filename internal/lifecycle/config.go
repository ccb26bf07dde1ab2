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
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// place is a subject's configuration: where it works, and as whom.
type place struct {
	property string // gcp_config or client_config
	config   Object
	// offline forbids looking for default credentials.
	offline bool
	client  func() (*gcp.Client, error)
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
	s.place = place{property: "client_config", config: Object{}}
	if fields.IsZero(s.Node.Properties[s.place.property]) {
		s.place.property = "gcp_config"
	}
	own := fields.FromContract(s.Node.Properties[s.place.property])
	given, isMap := own.(Object)
	switch {
	case own == fields.Unknown:
		given = Object{"auth": own, "project": own, "zone": own}
	case !isMap && !fields.IsZero(own):
		s.Errorf(s.place.property, "%s must be a map with keys such as project, zone and auth", s.place.property)
	}
	maps.Copy(s.place.config, fields.FromContract(s.Settings).(Object))
	for name, value := range given {
		if value != nil && value != "" {
			s.place.config[name] = value
		}
	}
	access := s.access()
	s.place.client = sync.OnceValues(func() (*gcp.Client, error) {
		// At another endpoint, all that was made would seem to be gone.
		for key, value := range s.place.config {
			if !access.Rehearsal && as[Object](value) != nil && secret.Fits(key, "endpoints") && (!fields.Known(value) || IsSealed(Object{key: value})) {
				return nil, errors.New(s.place.property + " is partly sealed; give the secret again, or set PROVISION_STATE_KEY to the state's key")
			}
		}
		return pool.get(ctx, access)
	})
	if access.Auth != nil {
		if client, err := s.place.client(); err == nil { // an error matters only to those who call
			s.secrets = append(s.secrets, client.Secrets()...)
		}
	}
}

var configKeys = []string{"auth", "endpoints", "impersonate_service_account", "network", "project", "region", "zone"}

// checkConfig reports unknown keys, since a misspelt project would send the work
// to the environment's. Cloudify ignored them but required auth, so beside auth
// they only warn.
func (s *Spec) checkConfig() {
	report := s.Errorf
	if s.place.config["auth"] != nil {
		report = s.Warnf
	}
	for _, name := range fields.Keys(s.place.config) {
		if !slices.Contains(configKeys, name) {
			report(s.place.property+"."+name, "%s has no key %q%s; its keys are %s",
				s.place.property, name, spelling.Suggest(name, configKeys), strings.Join(configKeys, ", "))
		}
	}
}

func (s *Spec) access() gcp.Access {
	access := gcp.Access{
		Auth:        s.place.config["auth"],
		Dir:         s.Environment.BlueprintDir,
		Impersonate: fields.String(s.place.config, "impersonate_service_account"),
		Endpoints:   map[string]string{},
		Rehearsal:   s.Environment.Rehearsal || s.Environment.SandboxURL != "",
		SandboxURL:  s.Environment.SandboxURL,
	}
	if !fields.Known(access.Auth) { // it is sealed or missing; a rehearsal can still use its project
		project := fields.String(access.Auth, "project_id")
		if access.Auth = nil; access.Rehearsal && fields.Known(project) {
			access.Auth = Object{"project_id": project}
		}
	}
	endpoints, _ := s.place.config["endpoints"].(Object)
	for api, address := range endpoints {
		if fields.Known(address) {
			access.Endpoints[api] = s.Public(fields.Text(address))
		}
	}
	return access
}

// keyLacks reports whether auth is a key, as JSON text or a file, that does not name a project.
func (s *Spec) keyLacks(project string) bool {
	auth := strings.TrimSpace(fields.Text(s.place.config["auth"]))
	if auth == "" || strings.HasPrefix(auth, "{") {
		return auth != "" && !strings.Contains(auth, project)
	}
	content, err := userfile.ReadText(s.resolvePath(auth))
	return err == nil && !strings.Contains(string(content), project)
}

// credentialsKnown is false while a plan cannot yet tell who it would sign in as.
func (s *Spec) credentialsKnown() bool {
	return s.Environment.Rehearsal || fields.Known(fields.Pick(s.place.config, "auth", "impersonate_service_account", "endpoints"))
}

func (s *Spec) setting(name string) string { return s.Public(fields.String(s.place.config, name)) }
