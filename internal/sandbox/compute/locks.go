package compute

import (
	"cmp"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const instanceBacklog = 32

// locks gives what the operation will hold while it runs, its slot under the cap first, or refuses it as busy.
func (c *call) locks(t target, verb string) ([]string, error) {
	path := t.path()
	inFlight := keyInFlight + t.project + "/" + t.region() + "/" + c.Method.ID
	if limit := c.Config.MaxOperations; limit > 0 && len(c.Paths(inFlight)) >= limit {
		return nil, core.RateLimited("CONCURRENT_OPERATIONS_QUOTA_EXCEEDED", "Rate Limit Exceeded: at most %d %s operations can be in progress %s.", limit, c.Method.ID, quotaScope(path))
	}
	locks := []string{inFlight, keyBusy + path}
	exclusive := !kinds[t.collection].concurrent || t.collection == "instances" && c.Enabled(ExclusiveInstances)
	routing, err := c.networkLocks(t, verb)
	switch busy := len(c.Paths(keyBusy + path)); {
	case verb == "insert" && c.Lookup(path) != nil:
		return locks, nil // The name is taken, and that is the error to report.
	case err != nil:
		return nil, err
	case verb == "insert":
		locks = append(locks, core.KeyCreating+path)
	case c.Creating(path), c.First(keyDeleting+path) != "", exclusive && busy > 0:
		return nil, core.NotReady(path)
	case t.collection == "instances" && busy >= instanceBacklog:
		return nil, core.RateLimited("RATE_LIMIT_EXCEEDED", "Too many pending operations on '%s'.", path)
	case verb == "delete":
		locks = append(locks, keyDeleting+path)
	}
	return append(locks, routing...), nil
}

// networkLocks gives what an operation holds in the network that it affects, or refuses it as busy.
func (c *call) networkLocks(t target, verb string) ([]string, error) {
	network := t.path()
	switch t.collection {
	case "networks":
		if c.First(keyAffected+network) != "" && (verb == "delete" || c.Enabled(ExclusiveNetworks)) {
			return nil, core.NotReady(network)
		}
		if verb != "addPeering" && verb != "removePeering" && verb != "updatePeering" {
			return nil, nil
		}
		peer, _ := referencePath(t.project, requestedPeering(c.Body).Str("network"))
		return c.routingLocks("peering", network, peer)
	case "routes", "subnetworks", "firewalls", "routers":
		body := c.Body
		if verb != "insert" {
			body = c.read(t.path())
		}
		network, _ = referencePath(t.project, cmp.Or(body.Str("network"), "global/networks/default"))
	default:
		return nil, nil
	}
	if c.Enabled(ExclusiveNetworks) && c.First(keyAffected+network) != "" {
		return nil, core.NotReady(network)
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
			if c.First(keyRouting+holder+unlink(other)) != "" {
				return nil, RoutingBusy(holder)
			}
		}
	}
	locks := []string{keyRouting + what + network}
	if newPeer != "" {
		locks = append(locks, keyRouting+what+newPeer)
	}
	return locks, nil
}
