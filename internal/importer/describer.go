package importer

import (
	"fmt"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/digraph"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Describer writes one object as properties and relationships.
type Describer struct {
	*Survey
	*Node
}

// Set gives a property a value, unless that is a zero or one of the defaults. A
// map that would be read as a function is left to the settings.
func (d *Describer) Set(property string, value any, defaults ...any) {
	if !fields.IsZero(value) && !looksLikeCall(value) && !slices.ContainsFunc(defaults, func(other any) bool { return fields.Same(value, other) }) {
		d.Properties[property] = value
	}
}

var position = lazy.Compile(`\.\d+`)

// Copy is Set from a field of the object. URLs of other nodes become references to them.
func (d *Describer) Copy(property, field string, defaults ...any) {
	d.Set(property, d.Tidy(position.ReplaceAllString(field, ""), fields.Get(d.Want, field)), defaults...)
}

// Body returns the whole object, for a property that takes the API's own fields.
func (d *Describer) Body() fields.Object {
	body := object{}
	for name, value := range d.Want {
		if value = d.Tidy(name, value); value != nil {
			body[name] = value
		}
	}
	return body
}

// Carry puts fields into additional_settings early, where the node's other fields depend on them.
func (d *Describer) Carry(names ...string) {
	for name, value := range fields.Pick(d.Want, names...) {
		if value = d.Tidy(name, value); value != nil {
			d.Settings[name] = value
		}
	}
}

// Omit leaves out fields that the server chose, and would choose again.
func (d *Describer) Omit(patterns ...string) { d.Want = fields.Without(d.Want, patterns...) }

// Warn reports something about the object.
func (d *Describer) Warn(format string, args ...any) {
	d.warnOnce(string(d.Ref) + ": " + fmt.Sprintf(format, args...))
}

func (s *Survey) warnOnce(warning string) {
	if !slices.Contains(s.warnings, warning) {
		s.warnings = append(s.warnings, warning)
	}
}

// Tidy copies a value without its defaults, and with references to other nodes for their URLs.
func (d *Describer) Tidy(pattern string, value any) any {
	if d.trivial(pattern, value) {
		return nil
	}
	return d.refer(pattern, d.prune(pattern, value, nil))
}

// Relate adds a relationship, in place of a plain dependency on the same target.
func (d *Describer) Relate(relationship string, target *Node) {
	at := slices.IndexFunc(d.links, func(l link) bool { return l.target == target })
	switch {
	case at < 0:
		d.links = append(d.links, link{relationship, target})
	case relationship != "":
		d.links[at].relationship = relationship
	}
}

// DependOn relates the node to one without which it cannot be described, and
// which is external if the query did not ask for it.
func (d *Describer) DependOn(relationship string, target *Node) {
	if !target.Selected {
		target.Selected, target.external = true, true
	}
	d.Relate(relationship, target)
}

// InNetwork relates the node to its network. It returns false if that is another project's.
func (d *Describer) InNetwork(url any) bool {
	network := d.Find(url)
	if network != nil && network.Ref.Name() != "default" {
		d.DependOn("contained_in_network", network)
	}
	return network != nil
}

// InSubnetwork relates the node to the subnetwork or else the network of an interface or
// a group, which is a part of Want. It returns false if that is another project's.
func (d *Describer) InSubnetwork(place object) bool {
	subnetwork := d.Find(place["subnetwork"])
	if subnetwork != nil && !d.Automatic(subnetwork) {
		d.DependOn("contained_in_network", subnetwork)
		return true
	}
	if subnetwork != nil {
		delete(place, "subnetwork")
	}
	return d.InNetwork(place["network"])
}

// Network says which network the object is in, one way or another.
func (d *Describer) Network() {
	if !d.InNetwork(d.Live["network"]) {
		d.Carry("network")
	}
}

// Region says which region the object is in, if any.
func (d *Describer) Region() { d.Set("region", d.Ref.Region()) }

// ConfiguredZone serves the types that take their zone from gcp_config.
func (d *Describer) ConfiguredZone() {
	if d.Ref.Zone() != d.Zone {
		d.Properties["gcp_config"] = d.config(d.Ref.Zone())
	}
}

// KeepExternal leaves out of a takeover an object that no blueprint could make again.
func (d *Describer) KeepExternal(reason string) {
	if d.Query.Own && !d.external {
		d.warnings = append(d.warnings, fmt.Sprintf("%s stays external, since %s", d.Ref, reason))
	}
	d.external = true
}

// Order makes the node depend on another, unless that is no node or depends on this one.
func (d *Describer) Order(target *Node) bool {
	if target == nil || !target.Selected || slices.Contains(digraph.Reachable([]*Node{target}, (*Node).targets), d.Node) {
		return false
	}
	d.Relate("", target)
	return true
}

func (n *Node) targets() (targets []*Node) {
	for _, l := range n.links {
		targets = append(targets, l.target)
	}
	return targets
}
