package engine

import (
	"maps"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

// A unit is what gets copied: a node, or a scaling group. Units nest, and each
// copy of a unit holds its own copies of those inside it.

// slot says which copy of each unit an instance belongs to. Copy 0 is left out,
// so an instance keeps its slot when it moves between single containers.
type slot map[string]int

func (s slot) with(unit string, number int) slot {
	if number == 0 {
		return s
	}
	extended := slot{unit: number}
	maps.Copy(extended, s)
	return extended
}

// key is the same for two slots that agree on the given units.
func (s slot) key(units []string) string {
	var key []byte
	for _, unit := range units {
		key = append(strconv.AppendInt(key, int64(s[unit]), 10), '/')
	}
	return string(key)
}

// unitsAround lists a unit and those that enclose it, innermost first.
func unitsAround(model *blueprint.Model, unit string) []string {
	var units []string
	for ; unit != ""; unit = enclosingUnit(model, unit) {
		units = append(units, unit)
	}
	return units
}

func enclosingUnit(model *blueprint.Model, unit string) string {
	var container, group string
	if node := model.Node(unit); node != nil {
		container, group = node.Container, node.ScalingGroup
	} else if scaling := model.Groups[unit]; scaling != nil {
		container, group = scaling.Container, scaling.Parent
	}
	if container != "" && (group == "" || model.Node(container).ScalingGroup == group) {
		return container
	}
	return group
}

// scaleOf returns the bounds of a unit, or nil if there is no such unit.
func scaleOf(model *blueprint.Model, unit string) *blueprint.Scale {
	if node := model.Node(unit); node != nil {
		return &node.Scale
	}
	if group := model.Groups[unit]; group != nil {
		return group.Scale
	}
	return nil
}
