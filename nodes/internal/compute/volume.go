package compute

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func volume() *lifecycle.Type {
	return &lifecycle.Type{
		Module: "compute.disk",
		Locate: gce.InZone("disks"),
		Body: func(s *lifecycle.Spec, ref gcp.Ref) any {
			body := &compute.Disk{SourceImage: imageURL(s, "image"), SizeGb: s.Int("size", 10, mostDiskSize)}
			return lifecycle.Overlay{Struct: body, Finish: func(body object) {
				if zone, _, _ := ref.Split(); body["type"] != nil {
					body["type"] = gce.Reference(s, fields.String(body, "type"), zone, "diskTypes")
				}
			}}
		},
		Kind: lifecycle.Kind{
			Conventions: gce.Resources,
			LosesData:   func(object) (bool, string) { return true, "" },
			Updates: []lifecycle.Update{
				gce.Labels(),
				{
					Fields: []string{"sizeGb"},
					Judge: func(c fields.Change, live object) lifecycle.Verdict {
						return judgeSize(c, fields.String(live, "sizeGb"))
					},
					Send: func(e lifecycle.Edit) []gcp.Request { return growDisk(e.Ref, e.Live["sizeGb"], e.Next["sizeGb"]) },
				},
				{Fields: []string{"provisionedIops", "provisionedThroughput"}, Send: func(e lifecycle.Edit) []gcp.Request {
					request := gce.Patch(e)[0]
					request.Query = map[string]string{"updateMask": strings.Join(e.Changed(), ",")}
					return one(request)
				}},
			},
		},
		Attributes: func(s *lifecycle.Spec, live object) object {
			if s.Value("boot") == fields.Unknown && !s.Made() { // a guess could leave its VM with nothing to boot from
				return object{"gcp_disk": fields.Unknown}
			}
			return object{"gcp_disk": object{
				"deviceName": live["name"], "source": live["selfLink"], "boot": s.Bool("boot", false), "mode": "READ_WRITE", "autoDelete": false,
			}}
		},
		Tasks: map[string]lifecycle.Task{"resize": resizeVolume},
		Import: []importer.Kind{{
			NodeType: "Volume", List: "aggregated/disks", Regional: new(false), Describe: importVolume, Settings: []string{"labels", "sourceSnapshot"},
		}},
	}
}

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
	size := r.Int("size_gb", r.Int("size", 10, mostDiskSize), mostDiskSize)
	if err := cmp.Or(r.Err(), r.RequireOwn()); err != nil {
		return err
	}
	_, err := r.Change(ctx, func(live object) []gcp.Request { return growDisk(r.Ref(), live["sizeGb"], size) })
	return err
}
