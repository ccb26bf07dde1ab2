package compute

import (
	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func volume() *lifecycle.Type {
	return &lifecycle.Type{
		Module:    "compute.disk",
		Locate:    volumeRef,
		Varieties: []string{"disks"},
		Body:      volumeBody,
		Kind: lifecycle.Kind{
			Conventions: gce.Resources,
			LosesData:   func(object) (bool, string) { return true, "" },
			Resolve:     resolveVolume,
			Updates: []lifecycle.Update{
				gce.Labels(),
				gce.ResourcePolicies(),
				{
					Fields: "sizeGb",
					Judge: func(c fields.Change, live, _ object) lifecycle.Verdict {
						return judgeSize(c, fields.String(live, "sizeGb"))
					},
					Send: func(e lifecycle.Edit) []gcp.Request { return growDisk(e.Ref, e.Live["sizeGb"], e.Next["sizeGb"]) },
				},
				// These are what gcloud sends to disks.update.
				{Fields: "provisionedIops provisionedThroughput accessMode architecture guestOsFeatures licenses", Others: true, Send: func(e lifecycle.Edit) []gcp.Request {
					request := gce.MaskedPatch(e)[0]
					delete(request.Body, "type")
					return one(request)
				}},
			},
			Immutable: `name description type asyncPrimaryDisk diskEncryptionKey enableConfidentialCompute licenseCodes locationHint options
				params physicalBlockSizeBytes replicaZones storagePool sourceDisk sourceImage sourceImageEncryptionKey sourceInstantSnapshot
				sourceMachineImage sourceMachineImageDiskDeviceName sourceMachineImageEncryptionKey sourceSnapshot
				sourceSnapshotEncryptionKey sourceStorageObject`,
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
			NodeType: "Volume", List: "aggregated/disks", Model: compute.Disk{}, Children: importer.ReadImage, Describe: importVolume,
		}},
	}
}
