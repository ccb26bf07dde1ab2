package lifecycle

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// reconcile decides about each difference between an object and its description. One that is
// kept becomes an echo, which plans leave alone until the blueprint changes there. One
// that the next install should remove is recorded as drift, or as an edit of the blueprint.
func (t *takeover) reconcile(want *resource, live Object, was *Footprint) fields.Applied {
	rules := want.kind.Rules
	differences := func(body, from Object) []fields.Change { return rules.Diff(body, fields.Applied{Body: body}, from) }
	among := func(changes []fields.Change, path string) bool {
		return slices.ContainsFunc(changes, func(c fields.Change) bool {
			return fields.Under(path, c.Path.String()) || fields.Under(c.Path.String(), path)
		})
	}
	applied := rules.NewApplied(want.body, live)
	var edits []fields.Change
	for _, change := range differences(want.body, live) {
		path, shown := change.Path.String(), change.Path.At(live)
		change.Drift = false
		reason := ""
		switch {
		case !fields.Known(change.New):
		case want.ignores(change.Path), isRespelt(change.New, shown):
			continue
		case want.isHidden(change.Path):
			if was == nil {
				t.keep(want.pathOf(change), nil, nil, "GCP does not show it, so it is taken to be as the blueprint says")
			}
			continue
		case was == nil:
			reason = want.whyUnchanged(change, live)
		case was.Whole && !among(differences(want.body, was.Snapshot), path):
			delete(applied.Echo, path) // it has drifted since Cloudify made it
			continue
		case !t.sentAlike(want, change) || !want.changesInPlace(change, live):
			reason = cmp.Or(t.original.Reasons[path], "Cloudify made it so")
		}
		if reason != "" {
			t.keep(want.pathOf(change), shown, change.New, reason)
			continue
		}
		delete(applied.Echo, path)
		edits = append(edits, fields.Change{Path: change.Path, New: shown})
	}
	applied.Body = fields.Apply(want.body, edits)
	return applied
}

func (t *takeover) keep(path string, shown, wanted any, reason string) {
	t.kept = append(t.kept, plugin.FieldChange{Path: path, Old: shown, New: fields.ToContract(wanted), Reason: reason})
}

// sentAlike reports whether Cloudify would have sent a field as we would. It treats settings in its own way.
func (t *takeover) sentAlike(want *resource, change fields.Change) bool {
	return t.original.Sends != nil && t.Setting(change.Path[0].Name) == nil &&
		fields.Under(change.Path.Pattern(), strings.Fields(t.original.Sends(t.Spec, want.body))...)
}

// isHidden reports whether no read shows a field as it was sent.
func (want *resource) isHidden(path fields.Path) bool {
	field, known := fields.Lookup(want.schema, path.Pattern())
	class := want.kind.ClassOf(path.Pattern())
	return fields.Under(path.Pattern(), want.kind.Rules.WriteOnly...) || field.InputOnly || !known && class.Listed == path.Pattern() && class.Update == nil
}

func (want *resource) judge(change fields.Change, live Object) (inPlace bool, verdict Verdict) {
	update := want.kind.ClassOf(change.Path.Pattern()).Update
	if update != nil && update.Judge != nil {
		verdict = update.Judge(change, live, want.body)
	}
	return update != nil && !verdict.Replace, verdict
}

func (want *resource) changesInPlace(change fields.Change, live Object) bool {
	inPlace, verdict := want.judge(change, live)
	return inPlace && verdict.Refuse == ""
}

// whyUnchanged says why a difference in an adopted object is no reason to change or replace that, or returns "".
func (want *resource) whyUnchanged(change fields.Change, live Object) string {
	switch inPlace, verdict := want.judge(change, live); {
	case verdict.Refuse != "":
		return "GCP cannot make that change"
	case fields.Under(change.Path.Pattern(), want.kind.Origins...):
		return "it only says what a new one is made from"
	case !inPlace && change.Path.At(live) == nil && change.New != true:
		return "GCP does not show it, and cannot change it in place"
	}
	return ""
}

var projectStep = regexp.MustCompile(`\bprojects/[^/]+`)

// isRespelt reports whether a value reads as a server's spelling of the wanted one: a name's longer or shorter
// form, or one with the project's number. After a request of our own, the echo tells that.
func isRespelt(wanted, shown any) bool {
	a, b := fields.As[string](wanted), fields.As[string](shown)
	if isNumber(strings.TrimPrefix(projectStep.FindString(b), "projects/")) && !isNumber(strings.TrimPrefix(projectStep.FindString(a), "projects/")) {
		a, b = projectStep.ReplaceAllString(a, "projects/-"), projectStep.ReplaceAllString(b, "projects/-")
	}
	return a != "" && b != "" && !strings.ContainsAny(a+b, " \n") && (strings.HasSuffix("/"+a, "/"+b) || strings.HasSuffix("/"+b, "/"+a))
}
