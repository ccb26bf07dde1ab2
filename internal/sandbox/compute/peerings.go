package compute

import (
	"cmp"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

func (c *cloud) peersOf(network string) (urls []string) {
	for _, peering := range c.read(network).Objects("peerings") {
		urls = append(urls, peering.Str("network"))
	}
	return urls
}

func (c *cloud) peersWith(network, peer string) bool {
	return slices.Contains(c.peersOf(network), peer)
}

// requestedPeering reads either form of an addPeering request.
func requestedPeering(request object) object {
	if request.Has("networkPeering") {
		return request.Obj("networkPeering")
	}
	return object{"name": request["name"], "network": request["peerNetwork"], "exchangeSubnetRoutes": request["autoCreateRoutes"]}
}

func addPeering(p *pendingResource, request input) error {
	peering := requestedPeering(request.Body)
	if err := cmp.Or(
		request.Body.Check(!request.Body.Has("networkPeering") || request.Body.Count("name", "peerNetwork", "autoCreateRoutes") == 0, "networkPeering", "It excludes name, peerNetwork and autoCreateRoutes."),
		peering.Require("name", "network"), checkName("name", peering.Str("name")),
		peering.Check(peering.Bool("exchangeSubnetRoutes") || peering.Bool("autoCreateRoutes"), "exchangeSubnetRoutes", "Subnet routes must be exchanged."),
	); err != nil {
		return err
	}
	self := link(p.path())
	peer, err := p.resolve(ref{field: "peerNetwork", to: "networks"}, peering.Str("network"))
	switch {
	case err != nil:
		return err
	case peer == self:
		return core.Invalid("peerNetwork", peer, "A network cannot peer with itself.")
	case indexOfName(p.body.Objects("peerings"), peering.Str("name")) >= 0, p.peersWith(self, peer):
		return core.BadRequest("invalid", "There is already a peering named '%s' or with network '%s'.", peering["name"], unlink(peer))
	}
	if p.peersWith(peer, self) {
		for _, path := range p.Paths(keySubnet + p.path()) {
			for _, r := range subnetRanges(p.read(path)) {
				if other := p.overlapping(peer, r, ""); other != "" {
					return core.BadRequest("invalid", "An IP range in the local network (%s) overlaps with an IP range in the peer network, allocated by '%s'.", r, other).InOperation()
				}
			}
		}
	}
	peering.Merge(object{"network": peer, "autoCreateRoutes": true, "exchangeSubnetRoutes": true, "stateDetails": "[" + timestamp(time.Now()) + "]: "})
	peering.Fill(object{
		"exportCustomRoutes": false, "importCustomRoutes": false, "stackType": "IPV4_ONLY",
		"exportSubnetRoutesWithPublicIp": true, "importSubnetRoutesWithPublicIp": false,
	})
	p.body["peerings"] = append(p.body.List("peerings"), peering)
	return nil
}

func (p *pendingResource) peeringIndex(name string) (int, error) {
	i := indexOfName(p.body.Objects("peerings"), name)
	if i < 0 {
		return 0, core.BadRequest("badRequest", "There is no peering '%s' in network '%s'.", name, p.path())
	}
	return i, nil
}

func updatePeering(p *pendingResource, request input) error {
	changes := request.Body.Obj("networkPeering")
	i, err := p.peeringIndex(changes.Str("name"))
	if err != nil {
		return err
	}
	peering := p.body.Objects("peerings")[i]
	if path, _ := referencePath(p.project, changes.Str("network")); changes.Has("network") && link(path) != peering["network"] {
		return core.Invalid("networkPeering.network", changes["network"], "The field cannot be changed.")
	}
	delete(changes, "network")
	peering.Merge(changes)
	return nil
}

func removePeering(p *pendingResource, request input) error {
	i, err := p.peeringIndex(request.Body.Str("name"))
	if err == nil {
		p.body["peerings"] = slices.Delete(p.body.List("peerings"), i, i+1)
	}
	if request.Body["name"] == generic.ProducerPeering {
		generic.HideConnection(p.Cloud, p.path())
	}
	return err
}
