package lifecycle

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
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
	s.place.client = sync.OnceValues(func() (*gcp.Client, error) { return pool.get(ctx, access) })
	if access.Auth != nil {
		if client, err := s.place.client(); err == nil { // an error matters only to those who call
			s.secrets = append(s.secrets, client.Secrets()...)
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
			access.Endpoints[api] = fields.Text(address)
		}
	}
	return access
}

// credentialsKnown is false while a plan cannot yet tell who it would sign in as.
func (s *Spec) credentialsKnown() bool {
	return s.Environment.Rehearsal || fields.Known(fields.Pick(s.place.config, "auth", "impersonate_service_account", "endpoints"))
}

// Public marks a text as the name of a place, which needs no hiding.
func (s *Spec) Public(text string) string {
	if text != "" && fields.Known(text) {
		s.public = append(s.public, text)
	}
	return text
}

func (s *Spec) setting(name string) string { return s.Public(fields.String(s.place.config, name)) }

// Project returns the configured project, as the parent of other refs.
func (s *Spec) Project() gcp.Ref {
	return gcp.Ref("projects/" + s.Public(s.projectID()))
}

func (s *Spec) projectID() string {
	project := cmp.Or(s.externalRef().Project(), s.setting("project"))
	if !s.credentialsKnown() {
		return cmp.Or(project, fields.Unknown)
	}
	client, err := s.place.client()
	switch {
	case err != nil, project != "":
	case s.place.offline:
		project = cmp.Or(client.KnownProject(), fields.Unknown)
	default:
		project, err = client.Project()
	}
	if err != nil {
		s.Errorf(s.place.property+".auth", "%v", err)
	} else if project == "" {
		s.Errorf(s.place.property, "no project is set; give %s.project, or set GOOGLE_PROJECT", s.place.property)
	} else if strings.ContainsAny(project, "/ ") {
		s.Errorf(s.place.property+".project", "%q is not a project's id", project)
	}
	return cmp.Or(project, fields.Unknown)
}

// Global returns the parent of the project's global resources.
func (s *Spec) Global() gcp.Ref { return s.Project() + "/global" }

// DefaultZone returns the configured zone's name, or "" if there is none.
func (s *Spec) DefaultZone() string {
	fromEnvironment, _ := gcp.DefaultLocation()
	for _, zone := range []string{fields.String(s.Node.Attributes, "gcp_zone"), s.setting("zone"), fromEnvironment} {
		if zone != "" && zone != "global" { // blueprints had to give some zone, even for global resources
			return path.Base(zone)
		}
	}
	return ""
}

// Zone returns the parent of zonal resources: the zone given, or the configured one.
func (s *Spec) Zone(zone string) gcp.Ref {
	zone = cmp.Or(s.externalRef().Zone(), s.Public(zone), s.DefaultZone())
	if zone == "" {
		s.Errorf(s.place.property, "no zone is set; give %s.zone, or set GOOGLE_ZONE", s.place.property)
		zone = fields.Unknown
	} else if zone = path.Base(zone); gcp.RegionOf(zone) == "" {
		s.Errorf("zone", "%q is not a zone; a zone looks like us-east1-b", zone)
	}
	return s.Project().Child("zones", s.Public(zone))
}

// Region returns the parent of regional resources: the input region, the
// configured one, or that of the configured zone.
func (s *Spec) Region() gcp.Ref {
	_, fromEnvironment := gcp.DefaultLocation()
	region := cmp.Or(s.externalRef().Region(), s.Text("region"), s.setting("region"),
		regionOf(fields.String(s.Node.Attributes, "gcp_zone")), regionOf(s.setting("zone")), fromEnvironment, regionOf(s.DefaultZone()))
	if region == "" {
		s.Errorf("region", "no region is set; give region, or %s.zone, or set GOOGLE_REGION", s.place.property)
		region = fields.Unknown
	} else if region = path.Base(region); gcp.RegionOf(region+"-a") == "" {
		s.Errorf("region", "%q is not a region; a region looks like us-east1", region)
	}
	return s.Project().Child("regions", s.Public(region))
}

func regionOf(zone string) string {
	if !fields.Known(zone) {
		return fields.Unknown
	}
	return gcp.RegionOf(path.Base(zone))
}

// Reference completes what a blueprint wrote for another object: a URL, a path
// within the project, or a bare name in the given collection. "" stays "".
func (s *Spec) Reference(text string, parent gcp.Ref, collection string) string {
	ref := gcp.ParseRef(s.Public(text))
	switch {
	case text == "", !fields.Known(text):
		return text
	case ref != "":
	case strings.Contains(text, "://"):
		s.Errorf("", "%s is not the URL of a GCP resource, which has /projects/ in it", text)
		return text
	case strings.Contains(text, "/"):
		ref = s.Project() + gcp.Ref("/"+strings.TrimPrefix(text, "/"))
	default:
		ref = parent.Child(collection, text)
	}
	s.Public(ref.Project())
	s.Public(ref.Name())
	return ref.URL()
}
