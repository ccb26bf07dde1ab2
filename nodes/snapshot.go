package nodes

import (
	"cmp"
	"context"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// snapshot has only tasks that are called by name.
func snapshot() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.snapshot",
		Tasks:  map[string]lifecycle.Task{"create": takeSnapshot, "delete": dropSnapshot},
		Harms:  map[string]lifecycle.Harm{"delete": {LosesData: true}},
	}
}

// existingSnapshot is the lifecycle of a Snapshot node, which reads a snapshot
// if it is external and otherwise does nothing.
func existingSnapshot() *lifecycle.Type {
	return &lifecycle.Type{Module: "compute.existing_snapshot", Locate: func(s *lifecycle.Spec) gcp.Ref {
		if !s.External() {
			return ""
		}
		return s.Global().Child("snapshots", s.Name())
	}}
}

func snapshotRef(r *lifecycle.Run) gcp.Ref {
	name := cmp.Or(r.Text("snapshot_name"), r.Self().Property("name"))
	if name == "" {
		r.Errorf("snapshot_name", "snapshot_name is not set; pass it among the operation's inputs")
	}
	return r.Global().Child("snapshots", r.Public(lifecycle.Sanitize(name)))
}

func takeSnapshot(ctx context.Context, r *lifecycle.Run) error {
	disk := cmp.Or(r.Text("disk_name"), r.Self().Property("disk_name"))
	if disk == "" || r.Bool("snapshot_incremental", false) {
		r.Host.Log(plugin.LevelInfo, "no snapshot is taken: that needs disk_name, and snapshot_incremental to be false")
		return r.Err()
	}
	source := gcp.ParseRef(r.Reference(disk, r.Zone(""), "disks"))
	kind := &lifecycle.Kind{
		Insert:  func(_ gcp.Ref, body object) gcp.Request { return lifecycle.Post(source, "createSnapshot", body) },
		Updates: []lifecycle.Update{lifecycle.Labels()},
	}
	return r.MakeLoose(ctx, kind, snapshotRef(r), &compute.Snapshot{Description: r.Text("snapshot_type")})
}

func dropSnapshot(ctx context.Context, r *lifecycle.Run) error {
	if r.Bool("snapshot_incremental", false) {
		return nil
	}
	return r.DeleteLoose(ctx, snapshotRef(r))
}
