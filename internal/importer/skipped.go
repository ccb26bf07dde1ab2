package importer

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// skippedLists hold what users create in Compute Engine and Cloud DNS, and no type imports.
var skippedLists = strings.Fields(`global/snapshots global/machineImages global/externalVpnGateways aggregated/firewallPolicies
	global/targetGrpcProxies global/interconnects aggregated/instanceTemplates aggregated/instantSnapshots aggregated/storagePools
	aggregated/targetPools aggregated/targetInstances aggregated/vpnGateways aggregated/targetVpnGateways aggregated/vpnTunnels
	aggregated/interconnectAttachments aggregated/serviceAttachments aggregated/networkAttachments aggregated/packetMirrorings
	aggregated/reservations aggregated/nodeGroups aggregated/nodeTemplates aggregated/backendBuckets aggregated/networkEdgeSecurityServices
	aggregated/publicDelegatedPrefixes aggregated/healthCheckServices aggregated/commitments aggregated/futureReservations policies responsePolicies`)

// warnOfSkipped names each kind that the project has and the import leaves out.
func (s *Survey) warnOfSkipped(ctx context.Context) {
	const mostNamed = 5
	lists, failures := make([][]object, len(skippedLists)), make([]error, len(skippedLists))
	var reading sync.WaitGroup
	for i, list := range skippedLists {
		reading.Go(func() { lists[i], failures[i] = s.client.List(ctx, "projects/"+s.Project+"/"+list) })
	}
	reading.Wait()
	var unread []string
	for i, list := range lists {
		var names []string
		for _, live := range list {
			if s.Find(live["selfLink"]) != nil {
				continue
			}
			if s.warnOfUse(live); s.isWanted(fields.String(live, "name")) {
				names = append(names, fields.String(live, "name"))
			}
		}
		if kind := path.Base(skippedLists[i]); failures[i] != nil {
			unread = append(unread, kind)
		} else if count := len(names); count > 0 {
			if count > mostNamed {
				names = append(names[:mostNamed], "…")
			}
			s.warnings = append(s.warnings, fmt.Sprintf("skipped %d of the kind %s, which takes --kind: %s", count, kind, strings.Join(names, ", ")))
		}
	}
	if items := fields.Objects(s.settings, "commonInstanceMetadata.items"); len(items) > 0 && s.Query.Parameters["name"] == nil {
		s.warnings = append(s.warnings, "skipped the project's own metadata, which its VMs inherit")
	}
	if len(unread) > 0 {
		s.warnings = append(s.warnings, "these kinds are skipped, and could not be listed: "+strings.Join(unread, ", "))
	}
}

// warnOfUse names the objects of a takeover that a skipped one uses, since GCP would refuse to delete them.
func (s *Survey) warnOfUse(skipped object) {
	user := cmp.Or(string(s.refOf(fields.String(skipped, "selfLink"))), fields.String(skipped, "name"))
	// It has only copied its source, and a template holds nothing.
	jsontree.EachLeaf(fields.Without(skipped, "sourceDisk", "sourceInstance", "sourceSnapshotSchedulePolicy", "properties", "instanceProperties", "sourceInstanceProperties", "savedDisks"), func(value any) {
		if used := s.Find(value); s.Query.Own && used != nil && used.Selected && !used.external {
			(&Describer{s, used}).Warn("uninstall cannot delete it while %s uses it", user)
		}
	})
}
