package compute

import (
	"cmp"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func onInterface(act func(p *pendingResource, nic object, request input) error) action {
	return func(p *pendingResource, request input) error {
		name, nics := request.Query.Get("networkInterface"), p.body.Objects("networkInterfaces")
		if i := indexOfName(nics, name); i >= 0 {
			return act(p, nics[i], request)
		}
		return core.BadRequest("invalid", "Invalid value for field 'networkInterface': '%s'. The instance has no such interface.", name)
	}
}

// accessConfigsFor names the list that an access config belongs in.
func accessConfigsFor(access object) string {
	if access["type"] == "DIRECT_IPV6" {
		return "ipv6AccessConfigs"
	}
	return "accessConfigs"
}

func addAccessConfig(_ *pendingResource, nic object, request input) error {
	list := accessConfigsFor(request.Body)
	delete(request.Body, "securityPolicy")
	nic[list] = append(nic.List(list), request.Body)
	return nil
}

// updateAccessConfig changes the PTR record, as gcloud does, and the tier, which gcloud has a flag for.
func updateAccessConfig(p *pendingResource, nic object, request input) error {
	configs := nic.Objects(accessConfigsFor(request.Body))
	if configs == nil {
		return core.Invalid("networkInterface", nic["name"], "It has no access config.")
	}
	access, before := configs[0], configs[0].Clone()
	access.Merge(request.Body)
	if access.CopyFrom(before, "securityPolicy"); access["setPublicPtr"] == false && access["type"] != "DIRECT_IPV6" {
		delete(access, "publicPtrDomainName")
	}
	for _, field := range []string{"name", "natIP", "externalIpv6"} {
		if access.Str(field) != before.Str(field) {
			return core.Invalid(field, access[field], "The field cannot be changed. Delete the access config, and add another.")
		}
	}
	if access["networkTier"] != before["networkTier"] {
		return p.checkAddressTier(access, access.Str("natIP"))
	}
	return nil
}

func deleteAccessConfig(_ *pendingResource, nic object, request input) error {
	name := request.Query.Get("accessConfig")
	for _, list := range []string{"accessConfigs", "ipv6AccessConfigs"} {
		if indexOfName(nic.Objects(list), name) >= 0 {
			delete(nic, list)
			return nil
		}
	}
	return core.BadRequest("invalid", "Invalid value for field 'accessConfig': '%s'. The interface has no access config of that name.", name)
}

func setInterfacePolicy(p *pendingResource, request input) error {
	names := request.Body.Strings("networkInterfaces")
	found := 0
	for _, nic := range p.body.Objects("networkInterfaces") {
		if configs := nic.Objects("accessConfigs"); configs != nil && (names == nil || slices.Contains(names, nic.Str("name"))) {
			if err := p.attachPolicy(configs[0], "securityPolicy", request, "CLOUD_ARMOR_NETWORK"); err != nil {
				return err
			}
			found++
		}
	}
	return request.Body.Check(found >= max(1, len(names)), "networkInterfaces", "Each must be an interface with an access config.")
}

func updateInterface(p *pendingResource, nic object, request input) error {
	if err := cmp.Or(request.Body.Require("fingerprint"), checkFingerprint("Interface", request.Body.Str("fingerprint"), nic.Str("fingerprint"))); err != nil {
		return err
	}
	before := nic.Clone()
	delete(request.Body, "accessConfigs")
	if request.Body.Count("network", "subnetwork") > 0 {
		nic.CopyFrom(request.Body, "network", "subnetwork")
	}
	if nic.Merge(request.Body); nic["stackType"] == "IPV4_ONLY" {
		delete(nic, "ipv6AccessConfigs")
	}
	if err := p.resolveAll(); err != nil {
		return err
	}
	if _, err := p.subnetFor(nic, ""); err != nil {
		return err
	}
	if err := cmp.Or(
		nic.Check(nic["nicType"] == before["nicType"], "nicType", "The field cannot be changed."),
		nic.Check(nic.Int("queueCount") == before.Int("queueCount"), "queueCount", "The field cannot be changed."),
	); err != nil {
		return err
	}
	if nic["subnetwork"] != before["subnetwork"] {
		for _, group := range p.stored.Groups {
			if err := p.checkFitsGroup(p.path(), p.body.Objects("networkInterfaces")[0], group); err != nil {
				return err
			}
		}
		nic.CopyFrom(request.Body, "networkIP", "ipv6Address", "ipv6AccessConfigs")
		return p.needsStop()
	}
	// Both limits are those that the Terraform provider works around. gcloud's help states the first too.
	if nic.Str("networkIP") == "" {
		nic.CopyFrom(before, "networkIP")
	}
	return cmp.Or(
		nic.Check(p.numberOf(nic.Str("networkIP")) == before.Str("networkIP"), "networkIP", "It can be changed only together with the subnetwork."),
		nic.Check(!addsAndRemoves(before.Objects("aliasIpRanges"), nic.Objects("aliasIpRanges"), "ipCidrRange", "subnetworkRangeName"),
			"aliasIpRanges", "Cannot simultaneously add and remove alias IP ranges."),
	)
}
