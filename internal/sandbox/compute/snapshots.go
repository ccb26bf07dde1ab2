package compute

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const snapshotsPerHour = 6

func snapshotKind() *kind {
	return &kind{
		name: "snapshot", quota: "SNAPSHOTS", labels: labelsOnInsert, creatingStatus: "CREATING",
		refs:     []ref{{field: "sourceDisk", to: "disks", weak: true}},
		required: []string{"sourceDisk"},
		defaults: object{"status": "READY", "storageBytes": "0", "storageBytesStatus": "UP_TO_DATE", "storageLocations": []any{"us"}},
		prepare: func(p *pendingResource) error {
			if p.old != nil {
				return nil
			}
			delete(p.body, "guestFlush")
			p.body["diskSizeGb"] = strconv.Itoa(p.inherit())
			if p.Next(fmt.Sprint("snapshots:", p.body["sourceDiskId"], " ", time.Now().Unix()/3600)) > snapshotsPerHour {
				return core.Errorf(http.StatusForbidden, "resourceOperationRateExceeded",
					"Operation rate exceeded for resource '%s'. Too frequent operations from the source resource.", unlink(p.body.Str("sourceDisk"))).InOperation()
			}
			return nil
		},
	}
}

func createSnapshot(disk *pendingResource, request input) error {
	request.Body["sourceDisk"] = disk.path()
	_, err := disk.create(target{disk.project, "global", "snapshots", ""}, request.Body, "")
	return err
}
