package importer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

func (d *Describer) rules() fields.Rules {
	if d.Table() != nil {
		return generic.API{Kind: d.Table()}.Conventions().Rules
	}
	return d.kind.of.Rules
}

// shownOnlyIfSent have a default that a reply lacks, so that a value there is the user's choice.
var shownOnlyIfSent = strings.Fields(`compressionMode ipVersion minCpuPlatform properties.minCpuPlatform properties.disks.interface
	properties.networkInterfaces.stackType properties.privateIpv6GoogleAccess properties.shieldedInstanceConfig
	keyRevocationActionType properties.keyRevocationActionType reservationAffinity properties.reservationAffinity
	networkPerformanceConfig properties.networkPerformanceConfig targetSizePolicy properties.disks.deviceName`)

// usual reports whether the server gives a field that value, and whether it has a known default at all.
func (d *Describer) usual(pattern string, value any) (is, known bool) {
	if fields.Under(pattern, shownOnlyIfSent...) || strings.HasSuffix(pattern, "networkTier") && d.settings["defaultNetworkTier"] == "STANDARD" {
		return false, true
	}
	if own, found := d.kind.Defaults[pattern]; found {
		return fields.Text(own) == fields.Text(value), true
	}
	return d.rules().IsDefault(pattern, value), d.rules().Defaults[pattern] != nil
}

// trivial reports whether leaving a value out of an insert gives the same. A number counts
// unless it is a known default, since 0 often means something. So does an empty object, such as
// appEngine: {}, and a false flag deep inside, where GCP may take a missing one for true.
func (d *Describer) trivial(pattern string, value any) bool {
	deep := strings.Count(strings.TrimPrefix(pattern, "properties."), ".") > 1
	switch value := value.(type) {
	case object:
		if len(value) == 0 || d.isMap(pattern) {
			return len(value) == 0 && d.isMap(pattern)
		}
		return !slices.ContainsFunc(fields.Keys(value), func(name string) bool { return !d.trivial(pattern+"."+name, value[name]) })
	case []any:
		usual, _ := d.usual(pattern, fields.Get(value, "0"))
		return len(value) == 0 || len(value) == 1 && usual
	}
	usual, known := d.usual(pattern, value)
	return usual || value == nil || value == "" || value == false && !known && !deep
}

// prune takes out of a value what goes without saying. Where the node generates a
// field, it stays, to be compared.
func (d *Describer) prune(pattern string, value, generated any) any {
	switch value := value.(type) {
	case object:
		if d.isMap(pattern) {
			return value
		}
		kept := object{}
		for name, item := range value {
			within, made := strings.TrimPrefix(pattern+"."+name, "."), fields.As[object](generated)[name]
			usual, _ := d.usual(within, item)
			// In an object that the node does not generate, too, GCP may take a missing flag for true.
			if made != nil || generated == nil && item == false && !usual || !d.trivial(within, item) {
				kept[name] = d.prune(within, item, made)
			}
		}
		return kept
	case []any:
		items, key := make([]any, len(value)), d.rules().ListKeys[pattern]
		for i, item := range value {
			made := fields.Get(generated, strconv.Itoa(i))
			if key != nil && !slices.Contains(d.rules().MergedByPosition, pattern) {
				made = entryWithKey(fields.As[[]any](generated), key, key(item, i))
			}
			items[i] = d.prune(pattern, item, made)
		}
		return items
	}
	return value
}

func entryWithKey(list []any, key fields.KeyFunc, wanted string) any {
	for i, entry := range list {
		if key(entry, i) == wanted {
			return entry
		}
	}
	return nil
}

// isMap reports whether a field is, or is within, a map whose keys are the user's own.
func (d *Describer) isMap(pattern string) bool {
	field, _ := fields.Lookup(fields.SchemaOf(d.kind.Model), pattern)
	return field.Type == fields.TypeMap
}

// isFreeText reports whether a field is the text of such a key.
func (d *Describer) isFreeText(pattern string) bool {
	field, _ := fields.Lookup(fields.SchemaOf(d.kind.Model), pattern)
	return field.Type == fields.TypeMap && field.Item.Type == fields.TypeText
}
