package lifecycle

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

var errUnplaced = errors.New("where its resource is depends on something that does not exist yet; adopt or install that first")

// place returns the object that a name or URL stands for. It must be the one that the blueprint
// describes, but for a name that the blueprint leaves to a default.
func (t *takeover) place(main *resource, text string) (gcp.Ref, error) {
	wanted := main.ref
	ref := refIn(wanted, text)
	isPart := t.nodeType.Virtual && slices.ContainsFunc(t.parts, func(part *resource) bool { return refIn(part.ref, text) == part.ref })
	isCompound := strings.Contains(wanted.Name(), "/") // as a record set's NAME/TYPE, for which its first labels may stand
	switch {
	case !fields.Known(string(ref)), !fields.Known(string(wanted)) && !t.lenient:
		return "", errUnplaced
	case ref == wanted, isPart, text == t.Text(namePath), isCompound && strings.HasPrefix(wanted.Name(), strings.TrimSuffix(text, ".")+"."):
		return wanted, nil
	case t.nodeType.ServerNamed && ref.Collection() == wanted.Collection() && (ref.Siblings() == wanted.Siblings() || isNumber(ref.Project())):
		return refIn(wanted, ref.Name()), nil
	case t.lenient:
		return ref, nil
	}
	fix := "give the blueprint the inputs that Cloudify had"
	if ref.Siblings() != wanted.Siblings() {
		if t.was == nil {
			fix = "change the node's type, project or location to match"
		}
		return "", fmt.Errorf("%s is not among %s, where the blueprint puts this node; %s", text, wanted.Siblings(), fix)
	}
	renamed := t.named(ref.Name()).locate(t.nodeType)
	switch {
	case renamed == wanted, t.nodeType.Virtual, isCompound:
		if t.was == nil {
			fix = "name the node's resource so in the blueprint"
		}
		return "", fmt.Errorf("the blueprint calls its resource %s, and not %s; %s", wanted.Name(), strings.TrimPrefix(text, ref.Siblings()+"/"), fix)
	case strings.HasPrefix(renamed.Name(), ref.Name()): // the type completes a short name
		return renamed, nil
	}
	return ref, nil
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// refIn reads a name, a path or a URL as that of an object like the wanted one, which supplies what a short one leaves out.
func refIn(wanted gcp.Ref, text string) gcp.Ref {
	if ref := gcp.ParseRef(text); ref != "" && wanted.Host() == "" && !strings.ContainsAny(text, "?#%") && path.Clean(string(ref)) == string(ref) {
		return ref
	}
	text = strings.TrimPrefix(text, "gs://")
	if plain, _ := url.PathUnescape(wanted.Relative()); strings.HasSuffix("/"+plain, "/"+text) || strings.HasSuffix(text, "/"+plain) {
		return wanted
	}
	steps, given := strings.Split(wanted.Relative(), "/"), strings.Split(strings.Trim(text, "/"), "/")
	given = given[max(0, len(given)-len(steps)):]
	for i, step := range given {
		if plain, err := url.PathUnescape(step); err == nil {
			step = plain
		}
		if step == "." || step == ".." { // these would lead out of the collection
			step = strings.Repeat("%2E", len(step))
		} else {
			step = url.PathEscape(step)
		}
		steps[len(steps)-len(given)+i] = step
	}
	return gcp.Ref(strings.TrimSuffix(string(wanted), wanted.Relative()) + strings.Join(steps, "/"))
}

// named returns a spec of the node whose default names are the given one or, for "", its own.
func (t *takeover) named(name string) *Spec {
	other, config, subject := *t.Spec, *t.Config, *t.Subject
	if name != "" {
		subject.Node.ID, subject.Node.Name = name, name
	}
	other.Subject, other.Config, config.spec = &subject, &config, &other
	other.public, other.secrets = nil, nil
	other.startReading()
	return &other
}

func (s *Spec) describeAgain(t *Type) *resource {
	diagnostics := s.Diagnostics
	s.startReading()
	s.Diagnostics = diagnostics
	return s.describe(t)
}

// underOwnName describes the successor of an adopted object, which is made with no memo and so takes the default name.
func (d *planBuilder) underOwnName(t *Type, main *resource) *resource {
	rec := d.memo.Main()
	if rec == nil || rec.StandsFor == "" || rec.Ref != main.ref {
		return main
	}
	rec.StandsFor = ""
	if main = d.describeAgain(t); d.Action == plugin.ActionReplace && main.ref != rec.Ref {
		d.Fields = append(d.Fields, plugin.FieldChange{Path: namePath, Old: rec.Ref.Name(), New: main.ref.Name(), Reason: "a new one takes the default name"})
	}
	return main
}
