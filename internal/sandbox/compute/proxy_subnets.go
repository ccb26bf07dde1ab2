package compute

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func isProxyOnly(subnet object) bool {
	return strings.HasSuffix(subnet.Str("purpose"), "_MANAGED_PROXY") || subnet["purpose"] == "INTERNAL_HTTPS_LOAD_BALANCER"
}

// A proxyPool is what one active proxy-only subnetwork serves: the regional or the global rules of a network in a region.
type proxyPool struct {
	network, region string
	global          bool
}

func poolOfSubnet(subnet object) proxyPool {
	return proxyPool{subnet.Str("network"), linked(subnet.Str("selfLink")).region(), subnet["purpose"] == "GLOBAL_MANAGED_PROXY"}
}

// poolOfRule is false for a rule whose proxies are not in the network.
func poolOfRule(rule object) (proxyPool, bool) {
	scheme, region := rule["loadBalancingScheme"], linked(rule.Str("selfLink")).region()
	pool := proxyPool{rule.Str("network"), cmp.Or(region, linked(rule.Str("subnetwork")).region()), region == ""}
	return pool, scheme == "INTERNAL_MANAGED" || scheme == "EXTERNAL_MANAGED" && region != ""
}

// activeSubnet finds the pool's active subnetwork, other than self.
func (c *cloud) activeSubnet(pool proxyPool, self string) string {
	for _, path := range c.Paths(keySubnet + unlink(pool.network)) {
		if path != self && parseTarget(path).region() == pool.region {
			if subnet := c.read(path); subnet["role"] == "ACTIVE" && poolOfSubnet(subnet) == pool {
				return path
			}
		}
	}
	return ""
}

// checkProxySubnet is for a new rule.
func (p *pendingResource) checkProxySubnet() error {
	if _, needed := poolOfRule(p.body); !needed {
		return nil
	}
	if _, err := p.networkOf(p.body); err != nil {
		return err
	}
	pool, _ := poolOfRule(p.body)
	active := p.activeSubnet(pool, "")
	return p.body.Check(active != "" && !p.Creating(active), "target", "An active proxy-only subnetwork is required in the same region and VPC as the forwarding rule.")
}

// prepareProxySubnet keeps one subnetwork of a pool active. Promoting another swaps them, as subnetworks.patch describes.
func (p *pendingResource) prepareProxySubnet() error {
	b := p.body
	b["state"] = "READY"
	active := p.activeSubnet(poolOfSubnet(b), p.path())
	switch {
	case !b.Has("role") || !p.changed("role"):
		return b.Require("role")
	case p.old == nil:
		return cmp.Or(
			b.Check(b["role"] != "ACTIVE" || active == "", "role", "The network already has an active proxy-only subnetwork in this region."),
			b.Check(!slices.ContainsFunc(subnetRanges(b), func(r netip.Prefix) bool { return r.Bits() > 26 }), "ipCidrRange", "A proxy-only subnetwork needs at least 64 addresses."),
		)
	case b["role"] != "ACTIVE":
		return core.Invalid("role", b["role"], "Promote the backup subnetwork instead.")
	case active != "":
		demoted := p.read(active)
		demoted["role"] = "BACKUP"
		p.Update(active, func(r *resource) { r.Body = core.Encode(demoted) })
	}
	return nil
}

// checkProxySubnetUnused refuses to delete the subnetwork that a rule's proxies are in.
func (p *pendingResource) checkProxySubnetUnused() error {
	if p.body["role"] != "ACTIVE" {
		return nil
	}
	for _, user := range p.Paths(unlink(p.body.Str("network"))) {
		if collectionOf(user) == "forwardingRules" {
			if pool, needed := poolOfRule(p.read(user)); needed && pool == poolOfSubnet(p.body) {
				return inUse(p.path(), user)
			}
		}
	}
	return nil
}
