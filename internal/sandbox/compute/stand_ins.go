package compute

import (
	"cmp"
	"net/netip"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// StandIn makes up the resource that a get names, if there is none.
func StandIn(cloud *core.Cloud, get *core.Call, hint rehearsal.Hint) error {
	c, t := cloud.Service("compute").(service).cloud, targetOf(get)
	if get.Method.Verb() == "getFromFamily" {
		t.name = "family/" + t.name
	}
	if err := c.standIn(t.path(), hint); err != nil {
		return err
	}
	if peering, asked := strings.CutPrefix(hint.Ref, t.path()+"/peerings/"); asked {
		return c.standInPeering(t, peering, hint)
	}
	return nil
}

func (c *cloud) standIn(path string, hint rehearsal.Hint) error {
	t := parseTarget(path)
	if !Keeps(path) {
		return nil
	}
	if err := cmp.Or(checkScope(t), c.EnsureProject(t.project)); err != nil || c.find(path) != nil {
		return err
	}
	body := object{"name": t.name, "description": core.StandInText}
	if strings.Contains(path, "/images/family/") {
		t.name = strings.TrimRight(lastSegment(path)[:min(54, len(lastSegment(path)))], "-") + "-stand-in"
		body.Merge(object{"name": t.name, "family": lastSegment(path)})
	}
	if err := checkName("name", t.name); err != nil {
		return err
	}
	body.Fill(c.plausible(t, hint))
	for _, r := range kinds[t.collection].refs {
		body.Rewrite(r.field, func(url string) string {
			_ = c.Try(func() error { return c.standIn(unlink(url), rehearsal.Hint{Related: hint.Related}) }) // If that fails, so does the create.
			return url
		})
	}
	err := c.Try(func() error {
		_, err := c.create(t, body.Clone(), "")
		return err
	})
	if err != nil { // It needs what cannot be made up, such as a key or a disk's content.
		body.Fill(kinds[t.collection].defaults)
		body.Merge(object{"kind": "compute#" + kinds[t.collection].name, "id": core.NewID(), "selfLink": link(t.path()), "creationTimestamp": timestamp(time.Now())})
		t.setLocation(body)
		if err := c.plant(t, body); err != nil {
			return err
		}
	}
	c.NoteStandIn(t.path(), t.path())
	return nil
}

// related gives the URL of the first of a hint's resources in a collection, or "".
func related(t target, hint rehearsal.Hint, collection string) string {
	for _, reference := range hint.Related {
		if collection == "networks" && core.NamePattern.MatchString(reference) {
			reference = "global/networks/" + reference
		}
		if path, ok := referencePath(t.project, reference); ok && collectionOf(path) == collection {
			return link(path)
		}
	}
	return ""
}

// plausible gives the fields that a stand-in needs to be of use. What they refer to is made up too.
func (c *cloud) plausible(t target, hint rehearsal.Hint) object {
	beside := func(collection string) string {
		return cmp.Or(related(t, hint, collection), link(t.sibling(collection, t.name).path()))
	}
	global := func(collection, name string) string {
		return link(target{t.project, "global", collection, name}.path())
	}
	subnet := related(t, hint, "subnetworks")
	network := cmp.Or(c.read(subnet).Str("network"), related(t, hint, "networks"), global("networks", "default"))
	nic := object{"network": network, "accessConfigs": []any{object{}}}
	if subnet != "" {
		nic["subnetwork"] = subnet
	}
	machine := object{"machineType": "e2-medium", "networkInterfaces": []any{nic}, "disks": []any{object{
		"boot": true, "autoDelete": true, "initializeParams": object{"sourceImage": link("projects/debian-cloud/global/images/family/debian-12")},
	}}}
	switch t.collection {
	case "networks":
		return object{"autoCreateSubnetworks": true}
	case "subnetworks":
		return object{"network": network, "ipCidrRange": c.standInRange(network, hint.Range)}
	case "instances":
		machine["machineType"] = t.sibling("machineTypes", machine.Str("machineType")).path()
		return machine
	case "instanceTemplates":
		return object{"properties": machine}
	case "instanceGroupManagers":
		template := cmp.Or(related(t, hint, "instanceTemplates"), global("instanceTemplates", t.name))
		return object{"instanceTemplate": template, "versions": []any{object{"instanceTemplate": template}}, "targetSize": 1}
	case "disks":
		return object{"sizeGb": "10"}
	case "images", "snapshots":
		return object{"diskSizeGb": "10"}
	case "firewalls":
		return object{"network": network, "allowed": []any{object{"IPProtocol": "icmp"}}, "sourceRanges": []any{"10.0.0.0/8"}, "targetTags": []any{t.name}}
	case "routes":
		return object{"network": network, "destRange": "192.0.2.0/24", "nextHopGateway": defaultGateway}
	case "routers", "vpnGateways", "targetVpnGateways":
		return object{"network": network}
	case "networkEndpointGroups":
		if t.zone() == "" {
			return object{"networkEndpointType": "INTERNET_FQDN_PORT"}
		}
		return object{"network": network, "subnetwork": nic["subnetwork"], "defaultPort": 80}
	case "healthChecks":
		return object{"type": "TCP", "tcpHealthCheck": object{"port": 80}}
	case "backendServices":
		return object{"healthChecks": []any{beside("healthChecks")}}
	case "backendBuckets":
		return object{"bucketName": t.name}
	case "urlMaps":
		return object{"defaultService": beside("backendServices")}
	case "targetHttpProxies":
		return object{"urlMap": beside("urlMaps")}
	case "targetHttpsProxies":
		return object{"urlMap": beside("urlMaps"), "sslCertificates": []any{beside("sslCertificates")}}
	case "forwardingRules":
		return object{"IPAddress": "192.0.2.1", "IPProtocol": "TCP", "portRange": "80-80", "loadBalancingScheme": "EXTERNAL"}
	case "resourcePolicies":
		return object{"snapshotSchedulePolicy": object{"schedule": object{"dailySchedule": object{"daysInCycle": 1, "startTime": "04:00"}}}}
	}
	return nil
}

// standInRange gives the wanted range if it is one, or else one that blueprints seldom choose.
func (c *cloud) standInRange(network, wanted string) string {
	if _, err := netip.ParsePrefix(wanted); err == nil {
		return wanted
	}
	r := netip.MustParsePrefix("172.28.0.0/20")
	for n := 0; n < 64 && c.overlapping(network, r, "") != ""; n++ {
		r = netip.PrefixFrom(offset(r.Addr(), 1<<12), 20)
	}
	return r.String()
}

// makeRoom removes the unused automatic subnetworks of a stand-in that overlap a range. The real network may have none.
func (c *cloud) makeRoom(network string, r netip.Prefix) {
	for _, path := range c.All(core.KeyMade + unlink(network)) {
		if other, ok := parseRange(c.read(path).Str("ipCidrRange")); ok && other.Overlaps(r) {
			_ = c.Try(func() error { // One that is in use stays, and is reported as a conflict.
				c.clearMaker(path)
				return c.destroy(path)
			})
		}
	}
}

func (c *cloud) standInPeering(network target, name string, hint rehearsal.Hint) error {
	if indexOfName(c.read(network.path()).Objects("peerings"), name) >= 0 {
		return nil
	}
	peer := network.sibling("networks", name).path()
	if err := c.standIn(peer, rehearsal.Hint{}); err != nil {
		return err
	}
	c.NoteStandIn(hint.Ref, hint.Ref)
	return c.change(network.path(), func(p *pendingResource) error {
		return addPeering(p, input{Body: object{"name": name, "peerNetwork": peer, "autoCreateRoutes": true}})
	})
}
