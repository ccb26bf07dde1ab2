package generic

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Scope is where to look for objects. Location and Parent narrow it, and may be "".
type Scope struct{ Project, Location, Parent string }

// Found is an object that a list gave.
type Found struct {
	Ref  gcp.Ref
	Live Object
}

// anywhere stands in a list's path for every location, or every parent.
const anywhere = "-"

// ListAll returns the objects of a kind in a scope. It reads each one, since some lists give only summaries.
func ListAll(ctx context.Context, client *gcp.Client, k *apikind.Kind, scope Scope) (all []Found, _ error) {
	if k.List == nil {
		return nil, fmt.Errorf("%s has no regular method that lists it; write its nodes by hand, with use_external_resource", k)
	}
	parents, err := parentsOf(ctx, client, k, scope)
	if err != nil {
		return nil, err
	}
	api := API{Kind: k}
	for _, parent := range parents {
		list := api.ListPath(Child(k, parent, anywhere), Object{"project": scope.Project, "projectId": scope.Project, "parent": scope.Container()})
		if k.Document.API == "compute" && strings.HasSuffix(parent, "/"+anywhere) {
			list = "projects/" + scope.Project + "/aggregated/" + k.Segment
		}
		listed, err := client.List(ctx, list)
		if err != nil && slices.Contains(strings.Split(parent, "/"), anywhere) {
			return nil, fmt.Errorf("%w; if the API cannot list every place at once, give --location or --parent", err)
		} else if err != nil {
			return nil, err
		}
		for _, summary := range listed {
			within := api.parentOf(summary, parent)
			if within == "" && parent != "" {
				return nil, fmt.Errorf("the list does not say where %s is; give --location or --parent", api.Name(summary))
			}
			if !k.Fits(within) { // an aggregated list has those of every scope
				continue
			}
			ref := Child(k, within, api.Name(summary))
			live, err := api.Get(ctx, client.Get, ref)
			if err != nil {
				return nil, err
			}
			if api.Exists(live) {
				all = append(all, Found{ref, live})
			}
		}
	}
	return all, nil
}

// Container returns the parent, or else the project.
func (s Scope) Container() string {
	if s.Parent != "" {
		return s.Parent
	}
	return "projects/" + s.Project
}

// parentsOf returns the paths to list under, in which a step may be [anywhere].
func parentsOf(ctx context.Context, client *gcp.Client, k *apikind.Kind, scope Scope) (parents []string, _ error) {
	if k.Parent == "" {
		return []string{""}, nil
	}
	if k.Fits(scope.Parent) {
		return []string{scope.Parent}, nil
	}
	if above := ParentKind(k); above != nil && above.List != nil {
		found, err := ListAll(ctx, client, above, scope)
		for _, parent := range found {
			parents = append(parents, parent.Ref.Relative())
		}
		return parents, err
	}
	steps, given := strings.Split(k.Parent, "/"), strings.Split(scope.Container(), "/")
	if len(given) > len(steps) || !k.Fits(path.Join(append(given, steps[len(given):]...)...)) {
		return nil, fmt.Errorf("%s lies in %s, and not in %s; give its --parent", k, k.Parent, scope.Container())
	}
	for i := copy(steps, given); i < len(steps); i++ {
		if isPlace := slices.Contains([]string{"locations", "regions", "zones"}, steps[i-1]); steps[i] == "*" && isPlace && scope.Location != "" {
			steps[i] = scope.Location
		} else if steps[i] == "*" {
			steps[i] = anywhere
		}
	}
	return []string{strings.Join(steps, "/")}, nil
}

// ParentKind returns the kind whose objects hold those of another, or nil if those lie in a place.
func ParentKind(k *apikind.Kind) *apikind.Kind {
	for _, other := range apikind.In(k.Document) {
		if other.Refusal == "" && path.Join(other.Parent, other.Segment, "*") == k.Parent && other.Parent != "" {
			return other
		}
	}
	return nil
}

// parentOf returns the parent under which an object was listed, with each [anywhere] filled in, or "".
func (a API) parentOf(live Object, listed string) string {
	steps := strings.Split(listed, "/")
	if !slices.Contains(steps, anywhere) {
		return listed
	}
	for _, field := range []string{"name", "selfLink"} {
		above, _, isPath := strings.Cut(fields.String(live, field), "/"+a.Kind.Segment+"/")
		if own := strings.Split(above, "/"); isPath && len(own) >= len(steps)-1 {
			if at := slices.Index(own, steps[0]); at >= 0 && len(own) > at+1 {
				own = own[at:]
				own[1] = steps[1] // it may be the project's number
				return strings.Replace(strings.Join(own, "/"), "/zones/", "/"+steps[min(2, len(steps)-1)]+"/", strings.Count(listed, "/locations/"))
			}
		}
	}
	return ""
}
