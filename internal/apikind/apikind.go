// Package apikind works out, from the discovery documents alone, how the objects of each
// collection are named, created, updated and recognised, and how safely that can be done.
package apikind

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// A Kind is a collection that has methods to create, get and delete.
type Kind struct {
	Document *apispec.Document
	// Collection is the document's name for it, such as projects.locations.instances.
	Collection string
	// Refusal says why it cannot be driven by its shape. If it is set, the rest may not be.
	Refusal string

	// List, Update and SetLabels are nil if there is no regular one.
	Insert, Get, Delete, List, Update, SetLabels *apispec.Method
	// An object's URL is the host, Prefix, a parent, Segment and its name. Parent
	// is a template such as projects/*/locations/*, and may be empty.
	Prefix, Parent, Segment string

	Naming Naming
	// IDName is the parameter or the field that takes the name, if there is one.
	IDName string
	// Mark is the path of the text or the map that has room for a nonce, or "".
	Mark string
	// Incarnations are the fields that tell an object from a later one of its name, best first.
	Incarnations []string
}

// Naming is how a new object gets its name.
type Naming string

// The ways. An unclear kind is sent a name if the user gives one, and may ignore it.
const (
	InQuery   Naming = "query"
	InPath    Naming = "path"
	InWrapper Naming = "wrapper"
	InBody    Naming = "body"
	ByServer  Naming = "server"
	Unclear   Naming = "unclear"
)

// Tier says how an object is known to be ours after a crash.
type Tier int

// The tiers.
const (
	Marked Tier = iota + 1
	Keyed
	Searched
	Unrecognisable
	Irregular
)

func (t Tier) String() string {
	return [...]string{
		Marked:         "named by you, and marked as ours",
		Keyed:          "named by you, with no room for a mark; ours if it was absent before",
		Searched:       "named by GCP; found again by listing for our mark",
		Unrecognisable: "named by GCP, with no room for a mark; a crash can leave an orphan",
		Irregular:      "not supported",
	}[t]
}

// String gives API/VERSION/COLLECTION.
func (k *Kind) String() string { return k.Document.String() + "/" + k.Collection }

// Tier classes the kind.
func (k *Kind) Tier() Tier {
	switch {
	case k.Refusal != "":
		return Irregular
	case k.ServerNamed() && k.Mark == "":
		return Unrecognisable
	case k.ServerNamed():
		return Searched
	case k.Mark == "":
		return Keyed
	}
	return Marked
}

// ServerNamed reports whether an object's URL may be other than its create request suggests.
func (k *Kind) ServerNamed() bool {
	return k.Naming == ByServer || k.Naming == Unclear
}

// Bare reports whether the kind's refs start at "projects/", as those of Compute Engine and Cloud DNS do.
func (k *Kind) Bare() bool {
	return k.Document.API == "compute" || k.Document.API == "dns" && !strings.Contains(k.Parent, "locations")
}

// Schema gives the fields of an object.
func (k *Kind) Schema() fields.Schema { return schema{k.Get.Response} }

// Wrapper returns the field of a method's request that holds the object, or "" if there is none.
func (k *Kind) Wrapper(m *apispec.Method) string {
	if m.Request != k.Get.Response {
		request := apispec.Fields(m.Request)
		for _, name := range slices.Sorted(maps.Keys(request)) {
			if request[name].Type == k.Get.Response {
				return name
			}
		}
	}
	return ""
}

// Takes reports whether a method has a parameter, and whether that goes beside the object in the body.
func (k *Kind) Takes(m *apispec.Method, parameter string) (found, inWrapper bool) {
	if _, found = m.Query()[parameter]; found || k.Wrapper(m) == "" {
		return found, false
	}
	_, found = apispec.Fields(m.Request)[parameter]
	return found, found
}

// Fits reports whether a path could be the parent of the kind's objects.
func (k *Kind) Fits(parent string) bool {
	matches, _ := path.Match(k.Parent, parent) // a template holds no other special sign than *
	return matches && !slices.ContainsFunc(strings.Split(parent, "/"), func(step string) bool {
		return step == "." || step == ".." || step == "" && parent != ""
	})
}

// reserved parameters are the plugin's to set, or would defeat its checks that an object is ours.
var reserved = strings.Fields("requestId clientOperationId updateMask fieldMask etag allowMissing validateOnly")

// UserParameters returns the further parameters that the create, update and delete take.
func (k *Kind) UserParameters() (names []string) {
	for _, m := range k.mutations() {
		if names = slices.AppendSeq(names, maps.Keys(m.Query())); k.Wrapper(m) != "" {
			names = append(names, slices.DeleteFunc(Parameters(m).FieldNames(), func(name string) bool { return name == k.Wrapper(m) })...)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == k.IDName || slices.Contains(reserved, name) })
}

// RequiredParameters returns those of them that the document calls required in a query.
func (k *Kind) RequiredParameters() []string {
	return slices.DeleteFunc(k.UserParameters(), func(name string) bool {
		return !slices.ContainsFunc(k.mutations(), func(m *apispec.Method) bool { return m.Query()[name].Required })
	})
}

func (k *Kind) mutations() []*apispec.Method {
	return slices.DeleteFunc([]*apispec.Method{k.Insert, k.Update, k.Delete}, func(m *apispec.Method) bool { return m == nil })
}
