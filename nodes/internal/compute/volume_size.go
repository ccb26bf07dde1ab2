package compute

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// judgeSize lets a disk only grow. One that was grown by other means stays so.
func judgeSize(change fields.Change, present string) lifecycle.Verdict {
	have, _ := strconv.Atoi(present)
	want, err := strconv.Atoi(fields.Text(change.New))
	switch {
	case change.New == nil, change.Drift && want <= have:
		return lifecycle.Verdict{Ignore: true}
	case err == nil && want < have:
		return lifecycle.Verdict{Refuse: fmt.Sprintf("a disk cannot shrink from %d GB to %d GB; keep its size, or copy the data to a new one", have, want)}
	}
	return lifecycle.Verdict{}
}

func growDisk(disk gcp.Ref, present, wanted any) []gcp.Request {
	if fields.Same(present, wanted) {
		return nil
	}
	return one(gce.Post(disk, "resize", object{"sizeGb": fields.Text(wanted)}))
}

func resizeVolume(ctx context.Context, r *lifecycle.Run) error {
	size := r.Int("size_gb", r.Int("size", usualDiskSize, mostDiskSize), mostDiskSize)
	if err := cmp.Or(r.Err(), r.RequireOwn()); err != nil {
		return err
	}
	_, err := r.Change(ctx, func(live object) []gcp.Request { return growDisk(r.Ref(), live["sizeGb"], size) })
	return err
}
