package preflight

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/policy"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// needs are what one subject asks of GCP. They hold no name of its own objects, so those of a node's instances are mostly equal.
type needs struct {
	Node   string
	Access gcp.Access
	// Home is the configured project, as projects/ID.
	Home        string
	Permissions []permission
	// Unsure are notes on the permissions that could only be guessed.
	Unsure []string
	// APIs are those that it calls, and Enables those that it turns on. Creates is a project.
	APIs, Enables []api
	Creates       string
	// Lookups are the objects that it refers to, which must exist.
	Lookups []gcp.Ref
	Usage   []usage
	// Template is set for an instance template, with the usage of each VM that is made from it.
	Template      gcp.Ref
	TemplateUsage []usage

	// These were found by reading: the APIs that refused as disabled, and whether external objects exist.
	Disabled []api
	Findings []Finding
	// NoAnswer is the failure of a read that GCP did not answer. Its key is [NoAnswer].
	NoAnswer string

	count int
}

type api struct{ In, Host string }

type permission struct {
	Name string
	// In is the project, folder or organization. On, if set, is the one object that it is needed on, which has a policy of its own.
	In string
	On gcp.Ref
	// Now says that the plan needs it, and not only some later one.
	Now bool
}

// step is what a plan does to one object or entry.
type step struct {
	create, update, delete bool
	// changed are the patterns of the fields that an update changes.
	changed []string
	// had are the patterns of the body that was last applied.
	had map[string]bool
}

var listKeys = lazy.Compile(`\[[^\]]*\]`)

func stepOf(planned Planned, part string, made bool) step {
	switch {
	case planned.Unread:
		return step{create: !made}
	case planned.Action == plugin.ActionUpdate && (made || part == ""):
		var s step
		for _, path := range planned.Changed {
			if rest, found := strings.CutPrefix(path, part); found {
				s.update, s.changed = true, append(s.changed, strings.TrimPrefix(listKeys.ReplaceAllString(rest, ""), "."))
			}
		}
		return s
	}
	return step{create: planned.Action != plugin.ActionNone && planned.Action != plugin.ActionDelete, delete: planned.Action >= plugin.ActionReplace}
}

func (s step) changes(paths ...string) bool {
	return slices.ContainsFunc(s.changed, func(changed string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return fields.Under(changed, path) || fields.Under(path, changed) })
	})
}

func (s step) mutates() bool { return s.create || s.update || s.delete }

func needsOf(o *lifecycle.Outline, planned Planned) *needs {
	n := &needs{Node: o.Node.Name, Access: o.Access}
	if _, calls := byModule[o.Module]; len(o.Objects)+len(o.Entries)+len(o.Named) == 0 && !calls {
		return n
	}
	n.Home = string(o.Config.Project())
	for _, object := range o.Objects {
		if o.External() || planned.External {
			n.addExternal(object)
		} else {
			n.addObject(object, stepOf(planned, object.Part, object.Applied != nil), o.Keeps())
		}
	}
	// An entry is put in again by an update, and one of an object that is deleted goes with it.
	entries := step{create: planned.Action != plugin.ActionNone && planned.Action != plugin.ActionDelete, delete: planned.Action >= plugin.ActionReplace}
	if planned.Unread {
		entries = step{create: len(o.OwnMemo()) == 0}
	}
	for _, entry := range o.Entries {
		n.addEntry(entry, entries)
	}
	for _, module := range append(o.Named, o.Module) {
		if r, listed := byModule[module]; listed && (!o.External() || r.create == "") && (module != o.Module || len(o.Entries) == 0) {
			n.apply("", n.Home, []rule{r}, nil, entries)
			if service, _, calls := strings.Cut(r.create, "."); calls {
				n.callAPI(n.Home, service+googleAPIs)
			}
		}
	}
	return n
}

func (n *needs) add(in string, on gcp.Ref, now bool, family, names string) {
	if !fields.Known(string(on)) {
		on = ""
	}
	for name := range strings.FieldsSeq(names) {
		if p := (permission{complete(family, name), in, on, now}); !slices.Contains(n.Permissions, p) {
			n.Permissions = append(n.Permissions, p)
		}
	}
}

func (n *needs) callAPI(in, host string) {
	// Cloud Storage works whatever Service Usage says of it.
	if _, isProject := projectOf(in); host != "storage"+googleAPIs && !slices.Contains(n.APIs, api{in, host}) && isProject {
		n.APIs = append(n.APIs, api{in, host})
	}
}

func (n *needs) placeOf(ref gcp.Ref) string { return cmp.Or(containerOf(ref), n.Home) }

// apply adds what rules ask for a body, by its patterns.
func (n *needs) apply(family, in string, rules []rule, has map[string]bool, s step) {
	// A field that has no update of its own takes the object's.
	general := slices.ContainsFunc(s.changed, func(changed string) bool {
		return !slices.ContainsFunc(rules, func(r rule) bool {
			return r.update != "" && r.when != "" && step{changed: []string{changed}}.changes(strings.Fields(r.when)...)
		})
	})
	for _, r := range rules {
		when := strings.Fields(r.when)
		applies := len(when) == 0 || slices.ContainsFunc(when, func(field string) bool { return has[field] })
		if applies {
			n.add(in, "", true, family, r.read)
			n.add(in, "", s.create, family, r.create)
			n.add(in, "", s.delete, family, r.delete)
		}
		// A change to a whole list or message concerns only the fields that are in it, or were.
		concerned := applies || slices.ContainsFunc(when, func(field string) bool { return s.had[field] }) ||
			slices.ContainsFunc(s.changed, func(changed string) bool { return fields.Under(changed, when...) })
		if now := len(when) == 0 && general || concerned && s.changes(when...); applies || r.usual || now {
			n.add(in, "", now, family, r.update)
		}
	}
}

func (n *needs) addExternal(o lifecycle.OutlineObject) {
	if n.isPublic(o.Ref) {
		return
	}
	family, in := familyOf(o.Ref), n.placeOf(o.Ref)
	// In another project, its read alone tells whether the caller may.
	for _, r := range n.rulesFor(family, o) {
		if r.when == "" {
			n.add(in, o.Ref, in == n.Home, family, r.read)
		}
	}
	if o.Ref.Collection() == "family" {
		n.add(in, "", in == n.Home, family, "getFromFamily")
	}
	if in == n.Home {
		n.callAPI(in, hostOf(o.Ref))
	}
}

func (n *needs) addObject(o lifecycle.OutlineObject, s step, kept bool) {
	family, in := familyOf(o.Ref), n.placeOf(o.Ref)
	rules := slices.Clone(n.rulesFor(family, o))
	for i := range rules {
		if kept {
			rules[i].delete = ""
		}
	}
	if family == "resourcemanager.projects" { // it is made in its parent, and its maker owns it
		n.add(cmp.Or(fields.String(o.Body, "parent"), "the organization"), "", s.create, family, "create")
		if rules[0].create = ""; s.create {
			n.Creates = in
		}
	}
	s.had = patternsOf(o.Applied)
	n.apply(family, in, rules, patternsOf(o.Body), s)
	n.callAPI(in, hostOf(o.Ref))
	if hostOf(o.Ref) == computeHost {
		n.add(in, "", s.mutates(), family, operationsOf(o.Ref))
	}
	n.refer(family, in, o.Body, s)
	if machine := fields.As[object](o.Body["properties"]); family == "compute.instanceTemplates" {
		for _, r := range rulesOf("compute.instances") {
			n.apply("compute.instances", in, []rule{{when: r.when, create: r.create}}, patternsOf(machine), step{})
		}
		n.Template, n.TemplateUsage = o.Ref, machineUsage(machine)
	}
	if s.create || s.update {
		n.addUsage(o.Ref, o.Body, 1)
	}
	if (s.delete || s.update) && o.Applied != nil {
		n.addUsage(o.Ref, o.Applied, -1)
	}
}

// rulesFor returns the table's rules for an object, or else those that follow from its kind's methods.
func (n *needs) rulesFor(family string, o lifecycle.OutlineObject) []rule {
	if rules := rulesOf(family); rules != nil {
		return rules
	}
	n.Unsure = append(n.Unsure, "the names that start with "+family+" follow Google's convention, and have not been checked")
	k, err := apikind.Find(o.Of.Name)
	if err != nil {
		return []rule{plain}
	}
	rules := []rule{fixed}
	if k.Update != nil {
		rules[0] = plain
	}
	if k.SetLabels != nil {
		rules = append(rules, labels)
	}
	if k.ServerNamed() && k.List != nil { // it is found again by listing
		rules = append(rules, rule{create: "list"})
	}
	if service, _, _ := strings.Cut(family, "."); !k.Bare() && k.IsOperation(k.Insert) && k.Operations(k.Insert) != nil && !slices.Contains(freePolls, service) {
		poll := "operations.get"
		if service == "cloudsql" {
			poll = "instances.get"
		}
		rules = append(rules, rule{create: poll, update: poll, delete: poll})
	}
	// An object with no mark is ours only inside the parent that we recorded.
	if parent, _, _ := o.Ref.Split(); !o.Of.Ownership.Marks() {
		if of := generic.Catalog("", parent); of != nil && of.Name != "" || parent.Collection() == "responsePolicies" {
			rules = append(rules, rule{read: familyOf(parent) + ".get"})
		}
	}
	return rules
}

func (n *needs) addEntry(e lifecycle.OutlineEntry, s step) {
	resource, isPolicy := strings.CutSuffix(string(e.Holder), policy.Suffix)
	holder := gcp.Ref(resource)
	r, listed := byEntry[e.By]
	if isPolicy {
		r, listed = grants, true
	}
	if !listed || holder.Collection() == "" || !fields.Known(holder.Collection()) {
		n.Unsure = append(n.Unsure, "what "+n.Node+" changes is not known until it is installed, so its permissions are left out")
		return
	}
	family, in := familyOf(holder), n.placeOf(holder)
	if isPolicy { // its policy may itself grant this
		n.add(in, holder, true, family, r.read)
		n.add(in, holder, s.mutates(), family, r.create)
	} else {
		n.apply(family, in, []rule{r}, nil, s)
	}
	if hostOf(holder) == computeHost && !isPolicy {
		n.add(in, "", s.mutates(), family, operationsOf(holder))
		n.refer(family, in, e.Entry, s)
	}
	n.callAPI(in, hostOf(holder))
	switch e.By {
	case "serviceusage.services":
		n.Enables = append(n.Enables, api{in, holder.Name()})
	case "sql.private_access": // a connection names its network by the project's number
		n.callAPI(in, "cloudresourcemanager"+googleAPIs)
		n.add(in, "", false, family, "compute.globalOperations.get")
	}
}

// patternsOf returns the fields that a body sets, as paths without list positions. A text is also listed as
// FIELD=VALUE, a reference as FIELD=COLLECTION, and a list of two or more as FIELD=several.
func patternsOf(body object) map[string]bool {
	has := map[string]bool{}
	walk(body, "", func(pattern string, value any) {
		has[pattern] = true
		if text, isText := value.(string); isText {
			has[pattern+"="+cmp.Or(gcp.ParseRef(text).Collection(), text)] = true
		} else if len(fields.As[[]any](value)) > 1 {
			has[pattern+"=several"] = true
		}
	})
	return has
}

// walk visits, in a fixed order, each value that is not a zero, and each that holds one.
func walk(value any, pattern string, visit func(pattern string, value any)) (isSet bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			walk(item, pattern, visit)
		}
		isSet = len(value) > 0
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			isSet = walk(value[key], strings.TrimPrefix(pattern+"."+key, "."), visit) || isSet
		}
	default:
		isSet = !fields.IsZero(value)
	}
	if isSet {
		visit(pattern, value)
	}
	return isSet
}
