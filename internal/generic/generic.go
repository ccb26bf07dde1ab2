// Package generic holds the conventions of any API, as far as its discovery document shows them.
package generic

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// Object is an API object, or part of one, as plain JSON.
type Object = fields.Object

// Conventions returns those of the API's kind.
func (a API) Conventions() mutation.Conventions {
	k := a.Kind
	conventions := mutation.Conventions{
		Name: k.String(), API: a, Ownership: ownership{a}, Rules: fields.Rules{Schema: k.Schema(), Equal: sameSpelt},
		ServerNamed: k.ServerNamed(), Named: a.named, Busy: isBusy, Identity: identity, Vanishing: k.Schema().FieldNames(),
		Lock: lockOf,
	}
	if isAccount(k) {
		conventions.Ownership, conventions.Hidden = steady{conventions.Ownership}, true
	}
	if k.Document.API == "compute" {
		conventions.Rules, conventions.Named, conventions.Busy = gce.Rules, nil, nil
	}
	for _, guard := range []string{"deletionProtection", "deletionProtectionEnabled", "settings.deletionProtectionEnabled"} {
		if field, _ := fields.Lookup(k.Schema(), guard); field.Type == fields.TypeBool {
			conventions.Guard = guard
		}
	}
	return conventions
}

// exclusive matches what takes one change at a time, its children's included.
var exclusive = regexp.MustCompile(`^//(container\..*?/clusters/[^/]+|sqladmin\..*?/instances/[^/]+|monitoring\..*?/projects/[^/]+|logging\..*?/(exclusions|metrics)/)`)

func lockOf(ref gcp.Ref) string { return exclusive.FindString(string(ref)) }

// Catalog is a [mutation.Catalog] that returns nil for what is not its own.
func Catalog(name string, ref gcp.Ref) *mutation.Conventions {
	if strings.Contains(name, "/") {
		if k, err := apikind.Find(name); err == nil && k.Refusal == "" {
			return new(API{Kind: k}.Conventions())
		}
	}
	if ref.Host() == "" {
		return nil
	}
	parent, segment, _ := ref.Split()
	for _, k := range slices.Backward(apikind.OfAPI(strings.TrimSuffix(ref.Host(), ".googleapis.com"))) {
		// A project's id is never used again, so nothing needs to read one that is only a parent.
		if k.Refusal == "" && k.Segment == segment && k.Fits(parent.Relative()) && segment != "projects" {
			return new(API{Kind: k}.Conventions())
		}
	}
	return &mutation.Conventions{API: place{retired: name}, Ownership: mutation.ByAbsence{}}
}

// place is the API of a parent that is not an object, such as a location, or of a kind that has left the table.
type place struct {
	gce.API
	retired string
}

func (p place) Get(context.Context, mutation.Getter, gcp.Ref) (Object, error) {
	if p.retired != "" {
		return nil, fmt.Errorf("%s is not a kind that this release knows; use the release that made it, or run `provision forget`", p.retired)
	}
	return nil, nil
}

// The runtime properties that name an object.
const (
	ResourceName     = "resource_name"
	FullResourceName = "full_resource_name"
)

func identity(ref gcp.Ref) Object {
	return Object{"resource_id": NameOf(ref), ResourceName: ref.Relative(), FullResourceName: string(ref)}
}

// Child returns the ref of a kind's object. Its name stays one step of the path, whatever it holds.
func Child(k *apikind.Kind, parent, name string) gcp.Ref {
	if k.Bare() {
		return gcp.Ref(parent).Child(k.Segment, name)
	}
	if isAccount(k) && !strings.Contains(name, "@") {
		name = AccountEmail(name, path.Base(parent))
	}
	steps := append(strings.FieldsFunc(parent, func(r rune) bool { return r == '/' }), k.Segment, name)
	for i, step := range steps {
		if plain, err := url.PathUnescape(step); err == nil && i < len(steps)-1 { // a parent may be another ref's
			step = plain
		}
		if fields.Known(step) {
			steps[i] = url.PathEscape(step)
		}
	}
	return gcp.Ref("//" + k.Document.Host() + "/" + strings.Join(steps, "/"))
}

// isAccount reports whether the kind is that of service accounts, which are created by an id and named by their address.
func isAccount(k *apikind.Kind) bool {
	return k.Document.API == "iam" && k.Segment == "serviceAccounts"
}

// AccountEmail returns the address of a project's service account.
func AccountEmail(id, project string) string {
	if domain, name, scoped := strings.Cut(project, ":"); scoped {
		project = name + "." + domain
	}
	return id + "@" + project + ".iam.gserviceaccount.com"
}

// NameOf returns the last step of a ref as its user wrote it.
func NameOf(ref gcp.Ref) string {
	name, err := url.PathUnescape(ref.Name())
	if err != nil {
		return ref.Name()
	}
	return name
}
