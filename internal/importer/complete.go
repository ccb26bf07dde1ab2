package importer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

const settingsProperty = "additional_settings"

// complete puts into additional_settings whatever the object has and the node would
// not create, and then warns of any difference that is left.
func (d *Describer) complete(ctx context.Context) error {
	// The settings may relate the node to others, and that may change what it generates.
	for related := -1; related != len(d.links); {
		related = len(d.links)
		d.setSettings(d.Settings)
		rendering, err := d.render(ctx)
		if err != nil {
			return err
		}
		d.setSettings(overlay(d.Settings, d.refer("", d.missing(d.Want, rendering.Body)).(object)))
	}
	d.Properties = asText(d.Properties).(object)
	rendering, err := d.render(ctx)
	if rendering.Problem != nil {
		reason := fmt.Sprintf("its node could not create it: %v", rendering.Problem)
		if d.KeepExternal(reason); !d.Query.Own {
			d.Warn("%s", reason)
		}
	}
	d.warnOfDifference(d.Want, rendering.Body)
	for ref, body := range rendering.Parts {
		if part := d.ByRef[ref]; part != nil {
			other := Describer{d.Survey, part}
			other.warnOfDifference(part.Writable(), body)
		}
	}
	return err
}

// leaveOutIfUnnamable keeps one odd object from failing the import of all the others.
func (d *Describer) leaveOutIfUnnamable(ctx context.Context) error {
	rendering, err := d.render(ctx)
	if d.leftOut = rendering.Problem != nil; d.leftOut {
		d.Warn("it is left out, since no node can name it: %v", rendering.Problem)
	}
	return err
}

func (d *Describer) setSettings(settings object) {
	if d.Properties[settingsProperty] = settings; len(settings) == 0 {
		delete(d.Properties, settingsProperty)
	}
}

func (d *Describer) render(ctx context.Context) (lifecycle.Rendering, error) {
	subject, err := d.subject(ctx, d.Node)
	if err != nil {
		return lifecycle.Rendering{}, err
	}
	return d.plugin.Render(ctx, subject)
}

// missing returns the settings that would turn a generated body into the wanted one.
func (d *Describer) missing(want, generated object) object {
	generated = fields.Without(generated, "name")
	return d.rules().Delta(generated, d.prune("", want, generated).(object))
}

func (d *Describer) warnOfDifference(want, generated object) {
	differing := fields.Keys(d.missing(want, generated))
	for _, extra := range d.rules().Foreign(want, nil, generated) { // which no setting can take away
		if d.rules().Container(extra.Path) != nil {
			differing = append(differing, extra.Path.String())
		}
	}
	if len(differing) > 0 {
		d.Warn("its node would create it with another %s", strings.Join(differing, ", "))
	}
}

// overlay is a merge that keeps nulls, since they are settings too. Lists merge by position.
func overlay(base, over object) object {
	var merge func(base, over any) any
	merge = func(base, over any) any {
		switch over := over.(type) {
		case object:
			merged := fields.Clone(fields.As[object](base))
			for name, value := range over {
				merged[name] = merge(merged[name], value)
			}
			return merged
		case []any:
			merged := slices.Clone(fields.As[[]any](base))
			for i, value := range over {
				if i == len(merged) {
					merged = append(merged, nil)
				}
				merged[i] = merge(merged[i], value)
			}
			return append([]any{}, merged...)
		}
		return over
	}
	return merge(base, over).(object)
}

var functionName = lazy.Compile(`^(get_\w+|string_\w+|concat|merge)$`)

// looksLikeCall reports whether a blueprint would read a map of the user's own keys as a function.
func looksLikeCall(value any) bool {
	keys := gce.Without(fields.Keys(fields.As[object](value)), "type")
	return len(keys) == 1 && functionName.MatchString(keys[0])
}

// asText keeps such maps plain, by a further key whose null removes nothing.
func asText(value any) any {
	return jsontree.Rewrite(value, func(part any, _ []string) (any, bool) {
		if !looksLikeCall(part) {
			return nil, false
		}
		plain := maps.Clone(part.(object))
		plain["not_a_function"] = nil
		return plain, true
	})
}
