package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine/pluginhost"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// subject is what has operations: an instance, or a link with its source.
type subject struct {
	instance *instance
	link     *link
}

func (i *instance) subject() subject { return subject{instance: i} }
func (l *link) subject() subject     { return subject{l.source, l} }

func (s subject) revision() *revision {
	if s.link != nil {
		return s.link.revision
	}
	return s.instance.revision
}

// where returns the source position of one of the subject's values.
func (s subject) where(path ...string) blueprint.Position {
	if s.link != nil {
		return s.link.declared.Where(path...)
	}
	return s.instance.node.Where(path...)
}

// binding is one operation of one subject.
type binding struct {
	subject
	name     string
	onTarget bool
	declared *blueprint.Operation
}

func (b binding) key() string {
	return plugin.Operation{Name: b.name, OnTarget: b.onTarget}.Key()
}

func (b binding) plugin() *blueprint.Plugin { return b.revision().model.Plugins[b.declared.Plugin] }
func (b binding) pluginID() string          { return pluginhost.ID(b.plugin()) }

func (b binding) phase() plugin.Phase {
	// A relationship's validation.create, for one, is part of no workflow.
	among := func(stages []stage) bool {
		i := stageIndex(stages, b.name)
		return i >= 0 && stages[i].onLinks == (b.link != nil)
	}
	switch {
	case among(installStages):
		return plugin.PhaseInstall
	case among(uninstallStages):
		return plugin.PhaseUninstall
	default:
		return plugin.PhaseOnDemand
	}
}

func (b binding) inWorkflow() bool { return b.phase() != plugin.PhaseOnDemand }

// label names the operation for people.
func (b binding) label() string {
	if b.link != nil {
		return shortName(b.name) + " " + b.link.target.id
	}
	return shortName(b.name)
}

// side holds the operations of an instance, or of one end of a link.
type side struct {
	operations map[string]*blueprint.Operation
	onTarget   bool
}

func (s subject) sides() []side {
	if s.link == nil {
		return []side{{s.instance.node.Operations, false}}
	}
	return []side{{s.link.declared.SourceOperations, false}, {s.link.declared.TargetOperations, true}}
}

// bind returns the subject's operations of one name, at most one for each side.
func (s subject) bind(name string) (bound []binding) {
	for _, side := range s.sides() {
		if declared := side.operations[name]; declared != nil {
			bound = append(bound, binding{s, name, side.onTarget, declared})
		}
	}
	return bound
}

// bindings returns all the subject's operations: those of install and of
// uninstall in their order, then the others by name.
func (s subject) bindings() (bound []binding) {
	for _, side := range s.sides() {
		for name, declared := range side.operations {
			bound = append(bound, binding{s, name, side.onTarget, declared})
		}
	}
	rank := func(b binding) int {
		if i := stageIndex(allStages, b.name); i >= 0 {
			return i
		}
		return len(allStages)
	}
	slices.SortStableFunc(bound, func(a, b binding) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.name, b.name)) })
	return bound
}

// installKeys returns the keys of the subject's install operations.
func (s subject) installKeys() []string {
	var keys []string
	for _, b := range s.bindings() {
		if b.phase() == plugin.PhaseInstall {
			keys = append(keys, b.key())
		}
	}
	return keys
}

// byPlugin groups the subject's operations by plugin, in order of first use.
func (s subject) byPlugin() [][]binding {
	var groups [][]binding
	for _, b := range s.bindings() {
		i := slices.IndexFunc(groups, func(group []binding) bool { return group[0].pluginID() == b.pluginID() })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], b)
	}
	return groups
}

// forPlugin returns the subject's operations that map to one plugin.
func (s subject) forPlugin(id string) []binding {
	return slices.DeleteFunc(s.bindings(), func(b binding) bool { return b.pluginID() != id })
}
