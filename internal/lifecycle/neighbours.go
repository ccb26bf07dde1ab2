package lifecycle

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// TaskPrefix starts every task of plugin.yaml. The code leaves it out.
const TaskPrefix = "cloudify_gcp."

// Peer is a node instance at either end of a relationship.
type Peer struct{ *plugin.Node }

// Value returns the runtime property at a dotted path.
func (p Peer) Value(path string) any {
	name, rest, nested := strings.Cut(path, ".")
	value := fields.FromContract(p.Attribute(name))
	if nested {
		return fields.Get(value, rest)
	}
	return value
}

// String is [Peer.Value] as text.
func (p Peer) String(path string) string { return fields.Text(p.Value(path)) }

// Property returns a property as text.
func (p Peer) Property(name string) string {
	return fields.Text(fields.FromContract(p.Properties[name]))
}

// Enabled reports whether a boolean property is true.
func (p Peer) Enabled(name string) bool {
	truth := fields.ParseBool(p.Property(name))
	return truth != nil && *truth
}

// Is reports whether the peer has one of our types, in either spelling.
func (p Peer) Is(name string) bool {
	return p.Node.Is("cloudify.nodes.gcp."+name, "cloudify.gcp.nodes."+name)
}

// IsNew reports whether the run makes the peer's object.
func (p Peer) IsNew() bool {
	return p.Action == plugin.ActionCreate || p.Action == plugin.ActionReplace
}

// Self returns the node, or the source of the relationship.
func (s *Spec) Self() Peer { return Peer{&s.Node} }

// Target returns the target of the relationship. A relationship's task may also
// be mapped on a node, where the target is empty.
func (s *Spec) Target() Peer {
	if s.Link == nil {
		return Peer{&plugin.Node{}}
	}
	return Peer{&s.Link.Peer}
}

// Peers returns the targets of the relationships that match, each once.
func (s *Spec) Peers(match func(*plugin.Link) bool) []Peer {
	var peers []Peer
	for i := range s.Links {
		link := &s.Links[i]
		if match(link) && !slices.ContainsFunc(peers, func(p Peer) bool { return p.ID == link.Peer.ID }) {
			peers = append(peers, Peer{&link.Peer})
		}
	}
	return peers
}

// Linked returns the targets of our relationships of those names, in either spelling.
func (s *Spec) Linked(names ...string) []Peer {
	return s.Peers(func(link *plugin.Link) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return link.Is("cloudify.relationships.gcp."+name, "cloudify.gcp.relationships."+name)
		})
	})
}

// Mapped is a relationship that runs one of our tasks.
type Mapped struct {
	Peer   Peer
	Inputs Object
}

// Concerns reports whether the input that names the task's object leaves that the node's own.
func (m Mapped) Concerns(input string, own gcp.Ref) bool {
	name := fields.String(m.Inputs, input)
	return name == "" || !fields.Known(name) || Sanitize(name) == own.Name()
}

// Mapping returns those of the links that run a task when they are established.
func Mapping(links []plugin.Link, task string) []Mapped {
	var mapped []Mapped
	for i := range links {
		for _, operation := range links[i].Operations {
			if operation.Task == TaskPrefix+task && operation.Phase == plugin.PhaseInstall {
				mapped = append(mapped, Mapped{Peer{&links[i].Peer}, fields.FromContract(operation.Inputs).(Object)})
			}
		}
	}
	return mapped
}

// OperationsOf returns the keys of the node's install operations that run a task.
func (s *Spec) OperationsOf(task string) []string {
	var keys []string
	for _, operation := range s.Operations {
		if operation.Task == TaskPrefix+task && operation.Phase == plugin.PhaseInstall {
			keys = append(keys, operation.Key())
		}
	}
	return keys
}

// end returns the end of the relationship whose object ref is, and its record.
func (s *Spec) end(ref gcp.Ref) (Peer, *mutation.Record) {
	for _, end := range []Peer{s.Self(), s.Target()} {
		if ref != "" && s.catalog("", ref).API.Ref(end.Attributes) == ref {
			return end, s.recordOf(end)
		}
	}
	return Peer{}, &mutation.Record{}
}

// recordOf returns what an end's memo says of its object. A memo that cannot be
// read is that node's own trouble, and here counts as empty.
func (s *Spec) recordOf(end Peer) *mutation.Record {
	rec, _ := fields.Convert[mutation.Record](end.Memo[mutation.MainKey])
	rec.Of = s.catalog(rec.Kind, rec.Ref)
	return &rec
}
