package blueprint

import (
	"fmt"
	"math"
	"strings"

	"github.com/gcp-provision/gcp-provision/plugin"
)

const unbounded = "UNBOUNDED"

var scaleKeys = []string{"default_instances", "min_instances", "max_instances"}

// Count resolves a scale. The maximum is math.MaxInt if unbounded. A number
// that depends on an input that was not given counts as if it were not written.
func (e *Evaluator) Count(scale Scale) (def, least, most int, err error) {
	if least, _, err = e.count(scale, "min_instances", scale.Min, 0); err != nil {
		return 0, 0, 0, err
	}
	if most, _, err = e.count(scale, "max_instances", scale.Max, math.MaxInt); err != nil {
		return 0, 0, 0, err
	}
	def, known, err := e.count(scale, "default_instances", scale.Default, 1)
	if !known {
		def = min(max(def, least), most)
	}
	switch {
	case err != nil:
	case least > most:
		err = fmt.Errorf("min_instances (%d) is above max_instances (%d)", least, most)
	case def < least:
		err = fmt.Errorf("default_instances (%d) is below min_instances (%d)", def, least)
	case def > most:
		err = fmt.Errorf("default_instances (%d) is above max_instances (%d)", def, most)
	case def > MaxInstances:
		err = fmt.Errorf("default_instances (%d) is above the limit of %d instances", def, MaxInstances)
	default:
		return def, least, most, nil
	}
	return 0, 0, 0, err
}

func (e *Evaluator) count(scale Scale, name string, written any, fallback int) (count int, known bool, err error) {
	value, err := e.evalIn(written, Scope{}, frame{self: subject{node: scale.node}})
	if err != nil {
		return 0, false, fmt.Errorf("%s: %w", name, err)
	}
	switch value := value.(type) {
	case nil, plugin.Unknown:
		return fallback, false, nil
	case Missing:
		return 0, false, fmt.Errorf("%s needs the secret %q, which is not set", name, value.Secret)
	}
	count, ok := asInteger(value)
	if text, _ := value.(string); name == "max_instances" && (count == -1 || strings.EqualFold(text, unbounded)) {
		return math.MaxInt, true, nil
	}
	if !ok || count < 0 {
		return 0, false, fmt.Errorf("%s must be a whole number, 0 or more", name)
	}
	return count, true, nil
}

func singleScale(pos Position, node string) Scale {
	return Scale{Pos: pos, Default: int64(1), Min: int64(0), Max: unbounded, node: node}
}

// nodeScale reads capabilities.scalable, or the older instances.deploy.
func (l *loader) nodeScale(n *Node, what string) Scale {
	scale := singleScale(n.Pos, n.Name)
	instances, capabilities := n.source.get("instances"), n.source.get("capabilities")
	if !capabilities.isNull() {
		l.gate(capabilities, dsl13, what+": capabilities")
		l.only(capabilities, what+": capabilities", "scalable")
		l.only(capabilities.get("scalable"), what+": scalable", "properties")
		l.readScale(&scale, capabilities.get("scalable").get("properties"), what)
	}
	l.only(instances, what+": instances", "deploy")
	if deploy := instances.get("deploy"); !deploy.isNull() {
		if capabilities.get("scalable") != nil {
			l.errorf(deploy.pos(), "%s has both instances.deploy and capabilities.scalable; keep only the latter", what)
		}
		scale.Pos, scale.Default = deploy.pos(), deploy.plain()
		l.checkScale(scale, what)
	}
	return scale
}

func (l *loader) readScale(scale *Scale, properties *element, what string) {
	l.only(properties, what, scaleKeys...)
	if !properties.isMap() {
		return
	}
	scale.Pos = properties.pos()
	for key, bound := range map[string]*any{"default_instances": &scale.Default, "min_instances": &scale.Min, "max_instances": &scale.Max} {
		if written := properties.get(key); !written.isNull() {
			*bound = written.plain()
		}
	}
	l.checkScale(*scale, what)
}

// checkScale checks a scale at once if it needs no input.
func (l *loader) checkScale(scale Scale, what string) {
	if holdsCall([]any{scale.Default, scale.Min, scale.Max}) {
		return
	}
	if _, _, _, err := new(Evaluator).Count(scale); err != nil {
		l.errorf(scale.Pos, "%s: %v", what, err)
	}
}
