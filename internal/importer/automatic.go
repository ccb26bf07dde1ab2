package importer

import (
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// defaultRules are the firewall rules that come with a project, and their sources.
var defaultRules = map[string]string{
	"default-allow-icmp": "0.0.0.0/0", "default-allow-rdp": "0.0.0.0/0", "default-allow-ssh": "0.0.0.0/0", "default-allow-internal": "10.128.0.0/9",
}

// builtIn are the objects that come with their parent, by API and collection.
var builtIn = map[string][]string{
	"logging/sinks": {"_Default", "_Required"}, "logging/buckets": {"_Default", "_Required"}, "logging/views": {"_Default"},
	"sqladmin/databases": strings.Fields("information_schema mysql performance_schema sys postgres master model msdb tempdb"),
}

// Automatic reports whether GCP made the object, with the project or with another object.
func (s *Survey) Automatic(n *Node) bool {
	name := n.Ref.Name()
	if n.kind.Skips != nil {
		return n.kind.Skips(s, n)
	} else if n.Table() != nil {
		return slices.Contains(builtIn[n.Table().Document.API+"/"+n.Table().Segment], name)
	}
	switch n.Ref.Collection() {
	case "networks":
		return name == "default"
	case "firewalls":
		return defaultRules[name] != "" && path.Base(fields.String(n.Live, "network")) == "default"
	case "subnetworks":
		network := s.Find(n.Live["network"])
		return network != nil && network.Live["autoCreateSubnetworks"] == true && network.Ref.Name() == name
	case "routes":
		return strings.HasPrefix(name, "default-route-") || n.Live["nextHopNetwork"] != nil || n.Live["nextHopPeering"] != nil
	case "instanceGroups":
		return s.ManagerOf(n.Ref) != nil
	case "instances":
		return fields.Find(n.Live, "metadata.items", "key", "created-by") != nil ||
			slices.ContainsFunc(n.Groups, func(group *Node) bool { return s.ManagerOf(group.Ref) != nil })
	case "disks":
		vm := s.Find(fields.Get(n.Live, "users.0"))
		return vm != nil && (s.Automatic(vm) && strings.HasPrefix(name, vm.Ref.Name()) || s.OwnBootDisk(vm) == n)
	case "addresses":
		return n.Live["purpose"] == "NAT_AUTO"
	}
	return n.kind.Describe == nil
}

// warnOfEdits names the settings that were given to a network, a subnetwork or a rule that GCP made.
func (d *Describer) warnOfEdits() {
	if !slices.Contains([]string{"networks", "subnetworks", "firewalls"}, d.Ref.Collection()) {
		return
	}
	edits := fields.Without(d.Writable(), "description", "network", "autoCreateSubnetworks", "ipCidrRange", "allowed", "direction", "priority")
	if fields.Same(edits["sourceRanges"], []any{defaultRules[d.Ref.Name()]}) {
		delete(edits, "sourceRanges")
	}
	if edited := fields.Keys(d.prune("", edits, object{}).(object)); len(edited) > 0 {
		d.Warn("it is skipped, since GCP made it, though it has its own %s", strings.Join(edited, ", "))
	}
}
