package importer

import (
	"context"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// skippedLists hold what users create in Compute Engine and Cloud DNS, and no node type stands for.
var skippedLists = strings.Fields(`global/snapshots global/machineImages global/externalVpnGateways aggregated/firewallPolicies
	global/targetGrpcProxies global/interconnects aggregated/instanceTemplates aggregated/instantSnapshots aggregated/storagePools
	aggregated/targetPools aggregated/targetInstances aggregated/vpnGateways aggregated/targetVpnGateways aggregated/vpnTunnels
	aggregated/interconnectAttachments aggregated/serviceAttachments aggregated/networkAttachments aggregated/packetMirrorings
	aggregated/reservations aggregated/nodeGroups aggregated/nodeTemplates policies responsePolicies`)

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
			if s.Find(live["selfLink"]) == nil {
				names = append(names, fields.String(live, "name"))
			}
		}
		if kind := path.Base(skippedLists[i]); failures[i] != nil {
			unread = append(unread, kind)
		} else if count := len(names); count > 0 {
			if count > mostNamed {
				names = append(names[:mostNamed], "…")
			}
			s.warnings = append(s.warnings, fmt.Sprintf("skipped %d of the kind %s, for which there is no node type: %s", count, kind, strings.Join(names, ", ")))
		}
	}
	if len(unread) > 0 {
		s.warnings = append(s.warnings, "these kinds are never imported, and could not be listed: "+strings.Join(unread, ", "))
	}
}
