package gce

import (
	"path"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// CheckReplica reports a regional disk that has no replica in the zone of its VM.
func CheckReplica(s *lifecycle.Spec, disk lifecycle.Peer, zone string) {
	zones := disk.Value("replicaZones")
	isThere := func(replica string) bool { return path.Base(replica) == zone }
	if RefOf(disk).Region() != "" && zone != "" && zones != nil && fields.Known(zones) && !slices.ContainsFunc(fields.Texts(zones), isThere) {
		s.Errorf("", "the VM is in %s, where %s has no replica; choose one of the disk's zones", zone, disk.Name)
	}
}
