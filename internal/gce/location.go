package gce

import (
	"cmp"
	"path"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Global returns the parent of the project's global resources.
func Global(s *lifecycle.Spec) gcp.Ref { return s.Config.Project() + "/global" }

// DefaultZone returns the configured zone's name, or "" if there is none.
func DefaultZone(s *lifecycle.Spec) string {
	for _, zone := range []string{fields.String(s.Node.Attributes, "gcp_zone"), s.Config.Get("zone"), s.Config.Default("zone", gcp.Ref.Zone)} {
		if zone != "" && zone != "global" { // blueprints had to give some zone, even for global resources
			return path.Base(zone)
		}
	}
	return ""
}

// Zone returns the parent of zonal resources: the zone given, or the configured one.
func Zone(s *lifecycle.Spec, zone string) gcp.Ref {
	zone = cmp.Or(s.ExternalRef().Zone(), s.Public(zone), DefaultZone(s))
	if zone == "" {
		s.Errorf(s.Config.Property, "no zone is set; give %s.zone, or set GOOGLE_ZONE", s.Config.Property)
		zone = fields.Unknown
	}
	zone = path.Base(zone)
	checkZone(s, zone)
	return s.Config.Project().Child("zones", s.Public(zone))
}

func checkZone(s *lifecycle.Spec, zone string) {
	if RegionOf(zone) == "" {
		s.Errorf("zone", "%q is not a zone; a zone looks like us-east1-b", zone)
	}
}

// Region returns the parent of regional resources: the input region, the
// configured one, or that of the configured zone.
func Region(s *lifecycle.Spec) gcp.Ref {
	region := cmp.Or(s.ExternalRef().Region(), s.Text("region"), s.Config.Get("region"),
		regionOfSetting(fields.String(s.Node.Attributes, "gcp_zone")), regionOfSetting(s.Config.Get("zone")),
		s.Config.Default("region", gcp.Ref.Region), regionOfSetting(DefaultZone(s)))
	if region == "" && DefaultZone(s) != "" {
		checkZone(s, DefaultZone(s))
		region = fields.Unknown
	} else if region == "" {
		s.Errorf("region", "no region is set; give region, or %s.zone, or set GOOGLE_REGION", s.Config.Property)
		region = fields.Unknown
	} else if region = path.Base(region); RegionOf(region+"-a") == "" {
		s.Errorf("region", "%q is not a region; a region looks like us-east1", region)
	}
	return s.Config.Project().Child("regions", s.Public(region))
}

var zonePattern = lazy.Compile(`^([a-z]+-[a-z]+\d+)-[a-z0-9]+$`)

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

// Scope returns the region if the input region is set or an external URL has one, and else the global scope.
func Scope(s *lifecycle.Spec) gcp.Ref {
	if s.Has("region") || s.ExternalRef().Region() != "" {
		return Region(s)
	}
	return Global(s)
}

// InScope is the [lifecycle.Type.Locate] of a collection that may be global or regional.
func InScope(collection string) func(*lifecycle.Spec) gcp.Ref {
	return func(s *lifecycle.Spec) gcp.Ref { return Scope(s).Child(collection, Name(s)) }
}

// ScopeOf returns the zone, the region or the global scope that an object is in.
func ScopeOf(ref gcp.Ref) gcp.Ref {
	scope, _, _ := ref.Split()
	return scope
}

// RegionAround returns the region that a zonal or regional object is in.
func RegionAround(ref gcp.Ref) gcp.Ref {
	return gcp.Ref("projects/"+ref.Project()).Child("regions", cmp.Or(ref.Region(), regionOfSetting(ref.Zone())))
}

// InGlobal is the [lifecycle.Type.Locate] of a global collection.
func InGlobal(collection string) func(*lifecycle.Spec) gcp.Ref {
	return func(s *lifecycle.Spec) gcp.Ref { return Global(s).Child(collection, Name(s)) }
}

// InRegion is the [lifecycle.Type.Locate] of a regional collection.
func InRegion(collection string) func(*lifecycle.Spec) gcp.Ref {
	return func(s *lifecycle.Spec) gcp.Ref { return Region(s).Child(collection, Name(s)) }
}

// InZone is the [lifecycle.Type.Locate] of a collection in the configured zone.
func InZone(collection string) func(*lifecycle.Spec) gcp.Ref {
	return func(s *lifecycle.Spec) gcp.Ref { return Zone(s, "").Child(collection, Name(s)) }
}
