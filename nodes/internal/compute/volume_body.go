package compute

import (
	"context"
	"path"
	"strconv"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

const (
	usualDiskSize = 10
	// leastRegionalStandardSize is GCP's minimum for a regional pd-standard disk.
	leastRegionalStandardSize = 200
)

func replicaZones(s *lifecycle.Spec) []string {
	if given := s.Setting("replicaZones"); given != nil && s.Value("additional_settings") != fields.Unknown {
		return fields.Texts(given)
	}
	return words(s.Strings("replica_zones"))
}

func volumeRef(s *lifecycle.Spec) gcp.Ref {
	name, zones := gce.Name(s), replicaZones(s)
	if len(zones) == 0 {
		return gce.Zone(s, "").Child("disks", name)
	}
	// The first release made a zonal disk of it, which must not be lost now.
	if made, applied := s.Recorded(); made.Zone() != "" && made.Name() == name && applied["replicaZones"] != nil {
		s.Warnf("additional_settings", "%s was created as a zonal disk, and stays one; for a regional one, restore a snapshot of it under another name", name)
		return gce.Zone(s, "").Child("disks", name)
	}
	regions := map[string]bool{}
	for _, zone := range zones {
		regions[gce.RegionAround(gce.Zone(s, zone)).Name()] = true
	}
	if fields.Known(fields.FromTexts(zones)) && (len(zones) != 2 || len(regions) != 1 || path.Base(zones[0]) == path.Base(zones[1])) {
		s.Errorf("replica_zones", "a regional disk needs two zones of one region, such as [us-east1-b, us-east1-c]")
	}
	return gce.RegionAround(gce.Zone(s, zones[0])).Child("disks", name)
}

func volumeBody(s *lifecycle.Spec, ref gcp.Ref) any {
	body := &compute.Disk{
		SourceImage: imageURL(s, "image"), SizeGb: s.Int("size", usualDiskSize, mostDiskSize),
		ResourcePolicies: gce.References(s, "resource_policies", gce.RegionAround(ref), "resourcePolicies"),
	}
	return lifecycle.Overlay{Struct: body, Finish: func(body object) {
		if body["type"] != nil {
			body["type"] = gce.Reference(s, fields.String(body, "type"), gce.ScopeOf(ref), "diskTypes")
		}
		if ref.Region() == "" {
			return
		}
		var zones []any
		for _, zone := range replicaZones(s) {
			zones = append(zones, gce.Zone(s, zone).URL())
		}
		body["replicaZones"] = zones
		isStandard := body["type"] == nil || path.Base(fields.String(body, "type")) == "pd-standard"
		if size, err := strconv.Atoi(fields.String(body, "sizeGb")); isStandard && err == nil && size < leastRegionalStandardSize && s.Known("size") && s.Known("replica_zones") {
			s.Errorf("size", "a regional pd-standard disk has at least %d GB; raise size, or set type: pd-balanced in additional_settings", leastRegionalStandardSize)
		}
	}}
}

// resolveVolume finds the image, and lets a disk of the default size be as large as that needs.
func resolveVolume(ctx context.Context, s *lifecycle.Spec, cloud lifecycle.Cloud, _ gcp.Ref, body object) (object, error) {
	resolved, link := object{}, fields.String(body, "sourceImage")
	image := namedImage(ctx, s, cloud, "image", link)
	if image != nil {
		resolved["sourceImage"] = image["selfLink"]
	}
	if ref := gcp.ParseRef(link); wholeNumber(body["sizeGb"]) == usualDiskSize && ref != "" && fields.Known(link) {
		if image == nil && ref.Project() == s.Config.Project().Project() { // the same run may create it
			image, _ = cloud.Get(ctx, ref)
		} else if image == nil {
			image, _ = cloud.Lookup(ctx, ref)
		}
		if wholeNumber(image["diskSizeGb"]) > usualDiskSize {
			resolved["sizeGb"] = image["diskSizeGb"]
		}
	}
	return resolved, ctx.Err()
}
