package resource

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

func body(s *lifecycle.Spec, _ gcp.Ref) any {
	k, given := kindOf(s), s.Map("body")
	if k == nil {
		return nil
	}
	if k.Tier() == apikind.Unrecognisable && !s.Bool("accept_orphan_risk", false) && s.Known("accept_orphan_risk") {
		s.Errorf("kind", "GCP names each of the %s, and they have no room for a mark, so a crash during the create can leave an orphan; "+
			"set accept_orphan_risk: true to go on", k.Segment)
	}
	if k.Naming == apikind.ByServer && givenName(s, k) != "" && !s.Made() && !s.Offline() {
		s.Warnf("name", "GCP chooses the name of each of the %s, so this one is not used", k.Segment)
	}
	conformed, problems := fields.Conform(given, k.Schema())
	for _, problem := range problems {
		if !problem.Fatal {
			problem.Message += "; what is newer than this release goes into additional_settings"
		}
		s.Errorf("body."+strings.Join(problem.Path, "."), "body: %s", problem.Message)
	}
	checkParameters(s, k)
	return lifecycle.Overlay{Struct: k.Schema(), Fields: conformed, Finish: func(body object) {
		if _, takes := k.Schema().Field("parent"); takes && outerParent(s, k) != "" {
			body["parent"] = outerParent(s, k)
		}
		checkFields(s, k, body)
		hideSensitive(s, body)
	}}
}

// checkFields only warns, since the documents' marks are sometimes wrong.
func checkFields(s *lifecycle.Spec, k *apikind.Kind, body object) {
	var missing []string
	for _, name := range k.Schema().FieldNames() {
		switch field, _ := k.Schema().Field(name); {
		case name == generic.NameField(k):
		case field.OutputOnly && body[name] != nil:
			s.Warnf("body", "%s is output only, so GCP ignores it; remove it", name)
			delete(body, name)
		case field.Required && body[name] == nil:
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 && len(s.Unknown) == 0 && !s.Made() {
		s.Warnf("body", "the API's document calls these required: %s", strings.Join(missing, ", "))
	}
}

// paths reads a list of fields, in the API's spelling.
func paths(s *lifecycle.Spec, k *apikind.Kind, input string) (respelt []string) {
	for i, text := range s.Reader.Strings(input) {
		for text := range strings.SplitSeq(text, ",") {
			text = strings.TrimPrefix(strings.TrimSpace(text), "body.")
			path, problem := fields.Rules{}.Respell(k.Schema(), text)
			if input == "replace_on_change" && (text == "name" || slices.Contains(placeInputs, text)) || input == "update_mask" && text == "*" {
				path = text
			} else if problem != "" && s.Value("additional_settings") != fields.Unknown && s.Setting(text) == nil {
				report := s.Errorf
				if input == "update_mask" { // some APIs take words there that are no fields
					report = s.Warnf
				}
				report(input+"."+strconv.Itoa(i), "%s: %s", input, problem)
			}
			respelt = append(respelt, path)
		}
	}
	return respelt
}

func mask(s *lifecycle.Spec, k *apikind.Kind) string {
	return strings.Join(paths(s, k, "update_mask"), ",")
}

// hideSensitive hides every text under the paths in sensitive, in each item of any list on the way.
func hideSensitive(s *lifecycle.Spec, value object) {
	var hide func(value any, steps []string)
	hide = func(value any, steps []string) {
		for _, item := range fields.List(value) {
			if len(steps) == 0 {
				jsontree.EachLeaf(item, func(leaf any) { s.Hide(fields.As[string](leaf)) })
			}
			for i := range steps { // a map's key may hold dots
				hide(lifecycle.Field(item, strings.Join(steps[:i+1], ".")), steps[i+1:])
			}
		}
	}
	for i, path := range s.Reader.Strings("sensitive") {
		steps := strings.Split(strings.TrimPrefix(path, "body."), ".")
		if k := kindOf(s); k != nil && s.Setting(steps[0]) == nil {
			if _, found := fields.Lookup(k.Schema(), strings.Join(steps, ".")); !found {
				s.Errorf("sensitive."+strconv.Itoa(i), "sensitive: %s has no field %q%s", k.Schema().Name(), path, spelling.Suggest(path, k.Schema().FieldNames()))
			}
		}
		hide(value, steps)
	}
}
