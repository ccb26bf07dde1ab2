package compute

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// allowForLinks lets relationships set a VM's tags and addresses.
func allowForLinks(s *lifecycle.Spec, ref gcp.Ref, body object) {
	for _, link := range lifecycle.Mapping(s.Links, gce.AddTag) {
		if link.Concerns("instance_name", ref) && !fields.IsZero(link.Inputs["tag"]) {
			s.AddToInsert(object{"tags": object{"items": fields.FromTexts(gce.Tags(fields.Texts(link.Inputs["tag"])))}})
		}
	}
	addresses := lifecycle.Mapping(s.Links, gce.AddExternalIP)
	switch {
	case len(addresses) > 1:
		s.Errorf("", "it has instance_connected_to_ip to both %s and %s; a VM takes one", addresses[0].Peer.Name, addresses[1].Peer.Name)
	case len(addresses) == 0:
		if s.Publish(gce.LinkedIP, nil); s.Node.Attributes[gce.LinkedIP] != true && fields.Get(body, "networkInterfaces.0.accessConfigs") == nil {
			s.Close("networkInterfaces[0].accessConfigs") // unless it is a relationship's, whose unlink takes it away
		}
		known := fields.Known([]any{s.Value("external_ip"), s.Value("additional_settings")})
		if s.Planning() && !s.Made() && known && fields.IsZero(fields.Get(body, "networkInterfaces.0.accessConfigs")) {
			s.Publish(gce.NoPublicIP, true)
		}
	case addresses[0].Concerns("instance_name", ref):
		config := gce.AccessConfigFor(gce.AddressFor(s, addresses[0].Peer), addresses[0].Peer)
		s.AddToInsert(object{"networkInterfaces": []any{object{"accessConfigs": []any{config}}}})
		s.Ignore("networkInterfaces[0].accessConfigs")
	}
	for _, link := range lifecycle.Mapping(s.Incoming, gce.AttachDisk) {
		s.Account("disks[" + fields.String(link.Inputs, "disk.deviceName") + "]")
	}
	for _, link := range lifecycle.Mapping(s.Incoming, gce.RemoveAccessConfig) {
		nic := strings.TrimPrefix(fields.String(link.Inputs, "interface"), "nic")
		if name := fields.Get(body, "networkInterfaces."+nic+".accessConfigs.0.name"); name == nil || name == link.Inputs["rule_name"] {
			s.Ignore("networkInterfaces[" + nic + "].accessConfigs")
		}
	}
}

// checkGroups reports a VM that would be outside the network or the subnetwork of one of its groups.
func checkGroups(s *lifecycle.Spec, body object) {
	if !s.Planning() || !s.Known("additional_settings") {
		return
	}
	nics := fields.Objects(body, "networkInterfaces")
	for _, link := range lifecycle.Mapping(s.Links, gce.AddToGroup) {
		if !link.Peer.IsNew() && link.Peer.String("size") == "0" { // its attributes may be those of former members
			continue
		}
		advice := "install with --replace " + link.Peer.Name + ", after moving all its VMs and any relationship that it has to the old one"
		if link.Peer.IsNew() || link.Peer.Enabled("use_external_resource") {
			advice = "put them in the same one"
		}
		checkPlace(s, nics[:min(1, len(nics))], link.Peer, advice)
	}
	for _, link := range lifecycle.Mapping(s.Links, gce.AddEndpoint) {
		checkPlace(s, nics, link.Peer, "put them in the same one")
	}
}

func checkPlace(s *lifecycle.Spec, nics []object, group lifecycle.Peer, advice string) {
	places := []string{"network", "subnetwork"}
	if slices.ContainsFunc(places, func(place string) bool { return s.Doomed[string(gcp.ParseRef(group.String(place)))] != "" }) {
		return // all members go before it does, and an empty group takes any
	}
	for _, place := range places {
		held := gcp.ParseRef(group.String(place))
		fits := func(nic object) bool {
			wanted := gcp.ParseRef(fields.String(nic, place))
			// The first release's sandbox let the members of a group differ in this.
			stays := place == "subnetwork" && wanted == gcp.ParseRef(s.Self().String("networkInterfaces.0.subnetwork"))
			return wanted == "" || wanted == held || stays || !fields.Known(string(wanted+held))
		}
		if held != "" && len(nics) > 0 && !slices.ContainsFunc(nics, fits) {
			s.Errorf("", "its group %s is in the %s %s, and the VM would be in %s; %s",
				group.Name, place, held.Name(), gcp.ParseRef(fields.String(nics[0], place)).Name(), advice)
			return
		}
	}
}
