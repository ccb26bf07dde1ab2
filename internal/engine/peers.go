package engine

import (
	"reflect"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// manyNeighbours is how many make it worth keeping an instance's description for the next of them.
const manyNeighbours = 16

// description is an instance's values as a neighbour was last told them. While they stay the same,
// all neighbours get the very same maps, which need not be searched for secrets or encoded again.
type description struct {
	properties, attributes plugin.Values
	// computed names the properties that hold a function.
	computed []string
	// secrets are those in the values, at that version of the set.
	secrets []string
	version uint64
}

// sharedProperties returns a neighbour's properties, and notes the secrets in those and in its attributes.
func (v *evaluation) sharedProperties(i *instance, attributes plugin.Values) plugin.Values {
	stored, _ := i.topology.described.Load(i)
	last, _ := stored.(*description)
	version := v.engine.config.Hidden.Version()
	if last == nil || last.version != version || !jsontree.Identical(last.attributes, attributes) || !v.stillComputes(i, last) {
		alone := evaluation{engine: v.engine, view: v.view, planning: v.planning}
		next := &description{properties: alone.values(i.subject(), i.node.Properties), attributes: alone.stored(attributes), version: version}
		if last != nil && reflect.DeepEqual(last.properties, next.properties) {
			next.properties = last.properties
		}
		for name, tree := range i.node.Properties {
			if !reflect.DeepEqual(tree, next.properties[name]) {
				next.computed = append(next.computed, name)
			}
		}
		next.secrets, v.verbatim = alone.secrets, with(v.verbatim, alone.verbatim...)
		i.topology.described.Store(i, next)
		last = next
	}
	v.secrets = with(v.secrets, last.secrets...)
	return last.properties
}

// stillComputes reports whether an instance's functions give what they gave for a description.
func (v *evaluation) stillComputes(i *instance, last *description) bool {
	if len(last.computed) == 0 {
		return true
	}
	scope := v.scope(i.subject())
	for _, name := range last.computed {
		if value, err := i.revision.eval(name, i.node.Properties[name], scope); err != nil || !reflect.DeepEqual(value, last.properties[name]) {
			return false
		}
	}
	return true
}

// linkProperties evaluates those of a link. If they hold no function, the next links of the same relationship get the same map.
func (r *request) linkProperties(l *link) plugin.Values {
	if l.declared == r.constant {
		return l.declared.Properties
	}
	properties := r.values(l.subject(), l.declared.Properties)
	if reflect.DeepEqual(properties, l.declared.Properties) {
		r.constant = l.declared
	}
	return properties
}
