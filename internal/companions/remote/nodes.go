package remote

import (
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// ComputeType is the base type of the nodes that are machines.
const ComputeType = "cloudify.nodes.Compute"

// Address returns the address of a Compute node: its runtime property ip, else
// its property. It is [plugin.Unknown] while that may yet change.
func Address(node *plugin.Node) any {
	if ip := node.Attributes["ip"]; !plain.Empty(ip) {
		return ip
	}
	if ip := node.Properties["ip"]; !plain.Empty(ip) {
		return ip
	}
	return node.Attribute("ip")
}

// HostOf returns the Compute instance that an operation concerns, or nil.
func HostOf(subject *plugin.Subject, operation plugin.Operation) *plugin.Node {
	switch {
	case operation.OnTarget && subject.Link != nil && subject.Link.Peer.Is(ComputeType):
		return &subject.Link.Peer
	case operation.OnTarget && operation.OnHost:
		return subject.Host
	case subject.Node.Is(ComputeType):
		return &subject.Node
	}
	return subject.Host
}

// Machines returns the Compute instances that a subject can see.
func Machines(subject *plugin.Subject) []*plugin.Node {
	nodes := []*plugin.Node{&subject.Node, subject.Host}
	if subject.Link != nil {
		nodes = append(nodes, &subject.Link.Peer)
	}
	for i := range subject.Links {
		nodes = append(nodes, &subject.Links[i].Peer)
	}
	byID := map[string]*plugin.Node{}
	for _, node := range nodes {
		if node != nil && node.Is(ComputeType) {
			byID[node.ID] = node
		}
	}
	return slices.Collect(maps.Values(byID))
}

// Builds returns the cloud's id of each machine around a node, by instance. As
// part of a fingerprint it configures a rebuilt VM again, even at the same address.
func Builds(subject *plugin.Subject) plugin.Values {
	ids := plugin.Values{}
	for _, node := range Machines(subject) {
		// A node's own operations and its relationships start over with the VM anyway.
		if id := node.Attribute("id"); id != nil && node.ID != subject.Node.ID && subject.Link == nil {
			ids[node.ID] = id
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return plugin.Values{"machines": ids}
}
