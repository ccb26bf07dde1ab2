package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// Describer writes one object as properties and relationships.
type Describer struct {
	*Survey
	*Node
	Settings object
}

// Set gives a property a value, unless that is a zero or one of the defaults.
func (d *Describer) Set(property string, value any, defaults ...any) {
	if !fields.IsZero(value) && !slices.ContainsFunc(defaults, func(other any) bool { return fields.Same(value, other) }) {
		d.Properties[property] = value
	}
}

// Copy is set from a field of the object. URLs of other nodes become references to them.
func (d *Describer) Copy(property, field string, defaults ...any) {
	d.Set(property, d.Tidy(field, fields.Get(d.Live, field)), defaults...)
}

// Carry puts fields that no property has into additional_settings.
func (d *Describer) Carry(names ...string) {
	for _, name := range names {
		if value := d.Tidy(name, d.Live[name]); !fields.IsZero(value) {
			d.Settings[name] = value
		}
	}
}

// Tidy copies a value without what the server filled in.
func (d *Describer) Tidy(pattern string, value any) any {
	switch value := value.(type) {
	case object:
		kept := object{}
		for name, item := range value {
			if item = d.Tidy(pattern+"."+name, item); !fields.IsZero(item) && !outputOnly(name) {
				kept[name] = item
			}
		}
		return kept
	case []any:
		kept := []any{}
		for _, item := range value {
			if item = d.Tidy(pattern, item); item != nil {
				kept = append(kept, item)
			}
		}
		return kept
	case string:
		if pattern == "description" {
			if strings.HasPrefix(value, gce.DefaultDescription) { // Cloudify goes on to name the kind
				return nil
			}
			return mutation.Unmarked(value)
		}
		if target := d.Find(value); target != nil && target.Selected && target != d.Node {
			d.Relate("", target)
			return Attribute{Of: target, Name: "selfLink"}
		}
	}
	if gce.Rules.IsDefault(pattern, value) || fields.Same(d.kind.Defaults[pattern], value) {
		return nil
	}
	return value
}

func outputOnly(field string) bool {
	return field == "kind" || field == "fingerprint" || strings.HasPrefix(field, "effective")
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

// Order makes the node depend on another, if that is one.
func (d *Describer) Order(target *Node) {
	if target != nil && target.Selected {
		d.Relate("", target)
	}
}
