package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

func networkKind() *kind {
	return &kind{
		name: "network", quota: "NETWORKS", lateInUse: true,
		refs: []ref{{field: "peerings.network", to: "networks", weak: true}},
		defaults: object{
			"routingConfig":                         object{"routingMode": "REGIONAL", "bgpBestPathSelectionMode": "LEGACY"},
			"networkFirewallPolicyEnforcementOrder": "AFTER_CLASSIC_FIREWALL",
		},
		fixed:   []string{"description", "autoCreateSubnetworks"},
		prepare: prepareNetwork,
		saved:   populateNetwork,
		view:    viewNetwork,
		actions: map[string]action{
			"addPeering": addPeering, "updatePeering": updatePeering, "removePeering": removePeering,
			"switchToCustomMode": func(d *draft, _ input) error {
				d.body["autoCreateSubnetworks"] = false
				return d.old.demand(d.old.flag("autoCreateSubnetworks"), "autoCreateSubnetworks", "The network is already in custom subnet mode.")
			},
		},
	}
}

func prepareNetwork(d *draft) error {
	b := d.body
	delete(b, "subnetworks")
	b["selfLinkWithId"] = link(d.sibling("networks", b.str("id")).path())
	if d.old != nil && d.behaviors[FixedMTU] {
		if err := d.unchanged("mtu"); err != nil {
			return err
		}
	}
	return cmp.Or(
		b.demand(b.has("autoCreateSubnetworks") && !b.has("IPv4Range"), "autoCreateSubnetworks", "Creation of legacy mode networks is deprecated. Please create a subnet mode network."),
		b.within("mtu", 1300, 8896),
	)
}

// populateNetwork gives a new network its default route and, in auto mode, a subnetwork in each region.
func populateNetwork(d *draft) error {
	if d.old != nil {
		return nil
	}
	if err := d.addDefaultRoute(object{
		"network": d.body["selfLink"], "description": "Default route to the Internet.", "destRange": "0.0.0.0/0", "nextHopGateway": defaultGateway,
	}); err != nil || !d.body.flag("autoCreateSubnetworks") {
		return err
	}
	for name, r := range regions {
		subnet := object{"name": d.name, "network": d.body["selfLink"], "ipCidrRange": fmt.Sprintf("10.%d.0.0/20", r.octet)}
		if _, err := d.create(target{d.project, "regions/" + name, "subnetworks", ""}, subnet, d.path()); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) addDefaultRoute(route object) error {
	route["name"] = "default-route-" + newID()[3:]
	_, err := d.create(target{d.project, "global", "routes", ""}, route, d.path())
	return err
}

func viewNetwork(c *cloud, r *resource, body object) {
	if subnets := c.index[keySubnet+r.Path]; len(subnets) > 0 {
		body["subnetworks"] = links(subnets)
	}
	for _, peering := range body.objects("peerings") {
		state, details := "INACTIVE", "Waiting for peer network to connect."
		if c.peersWith(peering.str("network"), link(r.Path)) {
			state, details = "ACTIVE", "Connected."
		}
		peering["state"], peering["stateDetails"] = state, peering.str("stateDetails")+details
	}
}

func (c *cloud) peersOf(network string) (urls []string) {
	for _, peering := range c.read(network).objects("peerings") {
		urls = append(urls, peering.str("network"))
	}
	return urls
}

func (c *cloud) peersWith(network, peer string) bool {
	return slices.Contains(c.peersOf(network), peer)
}

func indexOfName(items []object, name string) int {
	return slices.IndexFunc(items, func(item object) bool { return item["name"] == name })
}

// requestedPeering reads either form of an addPeering request.
func requestedPeering(request object) object {
	if request.has("networkPeering") {
		return request.obj("networkPeering")
	}
	return object{"name": request["name"], "network": request["peerNetwork"], "exchangeSubnetRoutes": request["autoCreateRoutes"]}
}

func addPeering(d *draft, request input) error {
	peering := requestedPeering(request.Body)
	if err := cmp.Or(
		request.Body.demand(!request.Body.has("networkPeering") || request.Body.count("name", "peerNetwork", "autoCreateRoutes") == 0, "networkPeering", "It excludes name, peerNetwork and autoCreateRoutes."),
		peering.require("name", "network"), checkName("name", peering.str("name")),
		peering.demand(peering.flag("exchangeSubnetRoutes") || peering.flag("autoCreateRoutes"), "exchangeSubnetRoutes", "Subnet routes must be exchanged."),
	); err != nil {
		return err
	}
	self := link(d.path())
	peer, err := d.resolve(ref{field: "peerNetwork", to: "networks"}, peering.str("network"))
	switch {
	case err != nil:
		return err
	case peer == self:
		return invalid("peerNetwork", peer, "A network cannot peer with itself.")
	case indexOfName(d.body.objects("peerings"), peering.str("name")) >= 0, d.peersWith(self, peer):
		return badRequest("invalid", "There is already a peering named '%s' or with network '%s'.", peering["name"], unlink(peer))
	}
	if d.peersWith(peer, self) {
		for _, path := range d.index[keySubnet+d.path()] {
			for _, r := range subnetRanges(d.read(path)) {
				if other := d.overlapping(peer, r, ""); other != "" {
					return badRequest("invalid", "An IP range in the local network (%s) overlaps with an IP range in the peer network, allocated by '%s'.", r, other).late()
				}
			}
		}
	}
	peering.merge(object{"network": peer, "autoCreateRoutes": true, "exchangeSubnetRoutes": true, "stateDetails": "[" + computeTime(time.Now()) + "]: "})
	peering.fill(object{
		"exportCustomRoutes": false, "importCustomRoutes": false, "stackType": "IPV4_ONLY",
		"exportSubnetRoutesWithPublicIp": true, "importSubnetRoutesWithPublicIp": false,
	})
	d.body["peerings"] = append(d.body.list("peerings"), peering)
	return nil
}

func (d *draft) peeringIndex(name string) (int, error) {
	i := indexOfName(d.body.objects("peerings"), name)
	if i < 0 {
		return 0, badRequest("badRequest", "There is no peering '%s' in network '%s'.", name, d.path())
	}
	return i, nil
}

func updatePeering(d *draft, request input) error {
	changes := request.Body.obj("networkPeering")
	i, err := d.peeringIndex(changes.str("name"))
	if err != nil {
		return err
	}
	peering := d.body.objects("peerings")[i]
	if path, _ := referencePath(d.project, changes.str("network")); changes.has("network") && link(path) != peering["network"] {
		return invalid("networkPeering.network", changes["network"], "The field cannot be changed.")
	}
	delete(changes, "network")
	peering.merge(changes)
	return nil
}

func removePeering(d *draft, request input) error {
	i, err := d.peeringIndex(request.Body.str("name"))
	if err == nil {
		d.body["peerings"] = slices.Delete(d.body.list("peerings"), i, i+1)
	}
	return err
}

// networkLocks gives what an operation holds in the network that it affects, or refuses it as busy.
func (c *call) networkLocks(t target, verb string) ([]string, error) {
	network := t.path()
	switch t.collection {
	case "networks":
		if c.first(keyAffected+network) != "" && (verb == "delete" || c.behaviors[ExclusiveNetworks]) {
			return nil, notReady(network)
		}
		if verb != "addPeering" && verb != "removePeering" && verb != "updatePeering" {
			return nil, nil
		}
		peer, _ := referencePath(t.project, requestedPeering(c.body).str("network"))
		return c.routingLocks("peering", network, peer)
	case "routes", "subnetworks", "firewalls", "routers":
		body := c.body
		if verb != "insert" {
			body = c.read(t.path())
		}
		network, _ = referencePath(t.project, cmp.Or(body.str("network"), "global/networks/default"))
	default:
		return nil, nil
	}
	if c.behaviors[ExclusiveNetworks] && c.first(keyAffected+network) != "" {
		return nil, notReady(network)
	}
	if t.collection != "routes" {
		return []string{keyAffected + network}, nil
	}
	locks, err := c.routingLocks("route", network, "")
	return append(locks, keyAffected+network), err
}

// routingLocks keeps route and peering changes apart, across a network and its peers.
func (c *cloud) routingLocks(what, network, newPeer string) ([]string, error) {
	for _, other := range append(c.peersOf(network), network, newPeer) {
		for _, holder := range []string{"route", "peering"} {
			if c.first(keyRouting+holder+unlink(other)) != "" {
				return nil, routingBusy(holder)
			}
		}
	}
	locks := []string{keyRouting + what + network}
	if newPeer != "" {
		locks = append(locks, keyRouting+what+newPeer)
	}
	return locks, nil
}
