package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// Version is the one that shows conditions. A policy that is read in another would lose them when it is written.
const Version = 3

// Suffix turns a resource's ref into that of its policy.
const Suffix = "/iam/policy"

// Methods are how one resource's policy is reached.
type Methods struct {
	Get, Set *apispec.Method
	// GetPath and SetPath are URLs without their scheme.
	GetPath, SetPath string
}

var (
	variable = lazy.Compile(`\{[^}]*\}`)
	// methodPath has the API's version, the resource, and the verb.
	methodPath = lazy.Compile(`^((?:[a-z]+/)*v\d\w*/)(.+)([:/][gs]etIamPolicy|/iam)$`)
)

// MethodsOf returns those of a resource, by its ref, or nil if it has no policy.
func MethodsOf(resource string) *Methods {
	api, relative := "compute", resource
	if rest, hasHost := strings.CutPrefix(resource, "//"); hasHost {
		api, relative, _ = strings.Cut(rest, ".googleapis.com/")
	} else if strings.Contains(resource, "/managedZones/") {
		api = "dns"
	}
	for _, d := range slices.Backward(apispec.Versions(api)) {
		var found Methods
		for _, m := range d.Methods() {
			if !strings.HasSuffix(m.ID, "etIamPolicy") {
				continue
			}
			parts := methodPath.FindStringSubmatch(variable.ReplaceAllString(m.Path, "*"))
			if parts == nil {
				continue
			}
			if fits, _ := path.Match(parts[2], relative); fits && m.Verb() == "getIamPolicy" { // a template has no other special sign than *
				found.Get, found.GetPath = m, "//"+d.Host()+"/"+parts[1]+relative+parts[3]
			} else if fits {
				found.Set, found.SetPath = m, "//"+d.Host()+"/"+parts[1]+relative+parts[3]
			}
		}
		if found.Get != nil && found.Set != nil {
			return &found
		}
	}
	return nil
}
