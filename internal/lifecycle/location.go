package lifecycle

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// rehearsalProject is the one that a rehearsal falls back on.
const rehearsalProject = "sandbox-project"

// Project returns the configured project, as the parent of other refs.
func (s *Spec) Project() gcp.Ref {
	return gcp.Ref("projects/" + s.Public(s.projectID()))
}

func (s *Spec) projectID() string {
	project := cmp.Or(s.externalRef().Project(), s.setting("project"))
	if project == "" {
		project, _ = s.installedDefault("project", gcp.Ref.Project)
	}
	if !s.credentialsKnown() {
		return cmp.Or(project, fields.Unknown)
	}
	client, err := s.place.client()
	switch {
	case err != nil, project != "":
	case s.place.offline:
		project = cmp.Or(client.KnownProject(), fields.Unknown)
	default:
		if project, err = client.Project(); project != "" {
			s.nodeDefaults["project"] = project
		}
	}
	if err != nil {
		s.Errorf(s.place.property+".auth", "%v", err)
	} else if project == rehearsalProject && s.setting("project") == "" && s.externalRef() == "" && s.keyLacks(project) {
		s.Warnf(s.place.property+".auth", "no project_id can be read from the key, so the rehearsal is in %s; give the whole key file", project)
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
	for _, zone := range []string{fields.String(s.Node.Attributes, "gcp_zone"), s.setting("zone"), s.defaultLocation("zone", gcp.Ref.Zone)} {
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
	}
	zone = path.Base(zone)
	s.checkZone(zone)
	return s.Project().Child("zones", s.Public(zone))
}

func (s *Spec) checkZone(zone string) {
	if RegionOf(zone) == "" {
		s.Errorf("zone", "%q is not a zone; a zone looks like us-east1-b", zone)
	}
}

// Region returns the parent of regional resources: the input region, the
// configured one, or that of the configured zone.
func (s *Spec) Region() gcp.Ref {
	region := cmp.Or(s.externalRef().Region(), s.Text("region"), s.setting("region"),
		regionOfSetting(fields.String(s.Node.Attributes, "gcp_zone")), regionOfSetting(s.setting("zone")),
		s.defaultLocation("region", gcp.Ref.Region), regionOfSetting(s.DefaultZone()))
	if region == "" && s.DefaultZone() != "" {
		s.checkZone(s.DefaultZone())
		region = fields.Unknown
	} else if region == "" {
		s.Errorf("region", "no region is set; give region, or %s.zone, or set GOOGLE_REGION", s.place.property)
		region = fields.Unknown
	} else if region = path.Base(region); RegionOf(region+"-a") == "" {
		s.Errorf("region", "%q is not a region; a region looks like us-east1", region)
	}
	return s.Project().Child("regions", s.Public(region))
}

var zonePattern = regexp.MustCompile(`^([a-z]+-[a-z]+\d+)-[a-z0-9]+$`)

// RegionOf returns the region of a zone, or "" if the text names no zone.
func RegionOf(zone string) string {
	if match := zonePattern.FindStringSubmatch(zone); match != nil {
		return match[1]
	}
	return ""
}

// regionOfSetting is [RegionOf] for a zone that may be a URL, or unknown.
func regionOfSetting(zone string) string {
	if !fields.Known(zone) {
		return fields.Unknown
	}
	return RegionOf(path.Base(zone))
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
		s.warnOfNodeName(text, collection)
	}
	s.Public(ref.Project())
	s.Public(ref.Name())
	return ref.URL()
}

// Global is the [Type.Locate] of a global collection.
func Global(collection string) func(*Spec) gcp.Ref {
	return func(s *Spec) gcp.Ref { return s.Global().Child(collection, s.Name()) }
}

// Regional is the [Type.Locate] of a regional collection.
func Regional(collection string) func(*Spec) gcp.Ref {
	return func(s *Spec) gcp.Ref { return s.Region().Child(collection, s.Name()) }
}

// Zonal is the [Type.Locate] of a collection in the configured zone.
func Zonal(collection string) func(*Spec) gcp.Ref {
	return func(s *Spec) gcp.Ref { return s.Zone("").Child(collection, s.Name()) }
}

// warnOfNodeName notices a related node's name where that of its object belongs.
func (s *Spec) warnOfNodeName(name, collection string) {
	for _, peer := range s.Related(collection) {
		if peer.Name == name && peer.String("name") != name {
			s.Warnf("", "%q is taken for the name of one of the %s; for the node, write {get_attribute: [%s, selfLink]}", name, collection, name)
		}
	}
}
