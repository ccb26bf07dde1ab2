package compute

import (
	"cmp"
	"context"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// snapshot has only tasks that are called by name.
func snapshot() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.snapshot",
		Kind:   lifecycle.Kind{Conventions: gce.Resources},
		Tasks:  map[string]lifecycle.Task{"create": takeSnapshot, "delete": dropSnapshot},
		Harms:  map[string]lifecycle.Harm{"delete": {LosesData: true}},
	}
}

// existingSnapshot is the lifecycle of a Snapshot node, which reads a snapshot
// if it is external and otherwise does nothing.
func existingSnapshot() *lifecycle.Type {
	return &lifecycle.Type{Module: "compute.existing_snapshot", Kind: lifecycle.Kind{Conventions: gce.Resources}, Locate: func(s *lifecycle.Spec) gcp.Ref {
		if !s.External() {
			return ""
		}
		return gce.Global(s).Child("snapshots", gce.Name(s))
	}}
}

func snapshotRef(r *lifecycle.Run) gcp.Ref {
	name := cmp.Or(r.Text("snapshot_name"), r.Self().Property("name"))
	if name == "" {
		r.Errorf("snapshot_name", "snapshot_name is not set; pass it among the operation's inputs")
	}
	return gce.Global(r.Spec).Child("snapshots", r.Public(lifecycle.Sanitize(name)))
}

func takeSnapshot(ctx context.Context, r *lifecycle.Run) error {
	disk := cmp.Or(r.Text("disk_name"), r.Self().Property("disk_name"))
	if disk == "" || r.Bool("snapshot_incremental", false) {
		r.Host.Log(plugin.LevelInfo, "no snapshot is taken: that needs disk_name, and snapshot_incremental to be false")
		return r.Err()
	}
	source := gcp.ParseRef(gce.Reference(r.Spec, disk, gce.Zone(r.Spec, ""), "disks"))
	return r.MakeDetached(ctx, snapshotKind(source), snapshotRef(r), &compute.Snapshot{Description: r.Text("snapshot_type")})
}

func snapshotKind(disk gcp.Ref) *lifecycle.Kind {
	return &lifecycle.Kind{
		Conventions: gce.With(gce.Resources, snapshotAPI{disk: disk}),
		Updates:     []lifecycle.Update{gce.Labels()},
		Immutable: `name description chainName guestFlush locationHint params snapshotEncryptionKey snapshotType storageLocations sourceDisk
			sourceDiskEncryptionKey sourceDiskForRecoveryCheckpoint sourceInstantSnapshot sourceInstantSnapshotEncryptionKey`,
	}
}

func dropSnapshot(ctx context.Context, r *lifecycle.Run) error {
	if r.Bool("snapshot_incremental", false) {
		return nil
	}
	return r.DeleteDetached(ctx, snapshotRef(r))
}

// snapshotAPI inserts through the disk.
type snapshotAPI struct {
	gce.API
	disk gcp.Ref
}

func (api snapshotAPI) Insert(ref gcp.Ref, body object) gcp.Request {
	return gce.Post(api.disk, "createSnapshot", api.API.Insert(ref, body).Body)
}
