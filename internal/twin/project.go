package twin

import (
	"cmp"
	"errors"
	"net/http"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/compute"
)

const (
	computeRoot = "/compute/v1/"
	// readsAtOnce leaves most of a project's rate quota to its owners.
	readsAtOnce = 8
)

// projectIn gives the id of the project that a path names, even by its number.
func (t *Twin) projectIn(path string) string {
	project := sandbox.ProjectIn(path)
	if id, known := t.notes.idOf.Load(project); known {
		return id.(string)
	}
	return project
}

// copyProject adds the project that a path names. Compute Engine's resources use each other
// in so many ways that all of a project's are copied, unless it only lends an image.
func (r *reader) copyProject(target string) {
	project := r.projectIn(target)
	// Resource Manager may be about to make it, and then its id must stay free.
	if project == "" || apiOf(target) == "cloudresourcemanager" {
		return
	}
	lendsImage := strings.Contains(target, "/global/images/")
	_, _ = r.projects.do(project, func() (struct{}, error) {
		r.addProject(project, lendsImage)
		return struct{}{}, nil
	})
	if apiOf(target) == "compute" && !lendsImage {
		_, _ = r.projects.do(computeRoot+project, func() (struct{}, error) {
			r.copyCompute(project)
			return struct{}{}, nil
		})
	}
}

var defaultAccount = lazy.Compile(`^(\d+)-compute@`)

func (r *reader) addProject(project string, quiet bool) {
	found, err := r.read(http.MethodGet, "/cloudresourcemanager/v1/projects/"+project, nil, nil)
	id, number := cmp.Or(found.Str("projectId"), project), found.Str("projectNumber")
	if err != nil {
		settings, _ := r.read(http.MethodGet, computeRoot+"projects/"+project, nil, nil)
		if match := defaultAccount.FindStringSubmatch(settings.Str("defaultServiceAccount")); match != nil {
			number = match[1]
		} else if !quiet {
			r.missed("the number of project "+project, err)
		}
	}
	if number != "" {
		r.notes.idOf.Store(number, id)
		r.notes.numberOf.Store(id, number)
	}
	if err := r.copy.AddProject(id, number); err != nil {
		r.missed("project "+id, err)
	}
}

var computeObject = lazy.Compile(`^(/compute/v1/projects/[^/]+)/(?:global|aggregated|regions/[^/]+|zones/[^/]+)/(\w+)`)

// listOf gives the subject of the mark that says that a list, or the one that holds an object, has been copied.
func listOf(target string) string {
	if match := computeObject.FindStringSubmatch(target); match != nil {
		return match[1] + "/" + match[2]
	} else if zone, _, isRecord := strings.Cut(target, "/rrsets"); isRecord {
		return zone + "/rrsets"
	}
	return target
}

// computeList is one read of many.
type computeList struct {
	httpMethod, path string
	items            []object
	err              error
}

func (r *reader) readAll(lists []*computeList) {
	var reads errgroup.Group
	reads.SetLimit(readsAtOnce)
	for _, list := range lists {
		reads.Go(func() error {
			list.items, list.err = r.readList(list.httpMethod, list.path)
			return nil
		})
	}
	_ = reads.Wait() // each list has its own error
}

func (r *reader) copyCompute(project string) {
	root := computeRoot + "projects/" + project
	settings, err := r.copyAnswer(http.MethodGet, root, nil)
	if err != nil && !errors.Is(err, gcp.ErrDisabled) {
		r.missed(root, err)
	}
	if err != nil && !errors.Is(err, gcp.ErrForbidden) || err == nil && settings == nil {
		return // each list would fail in the same way
	} else if settings["xpnProjectStatus"] == "HOST" {
		r.notes.gap(root+" as a Shared VPC host", "of its service projects, only those that the blueprint names are copied")
	}
	var lists, members []*computeList
	for _, collection := range compute.Connected() {
		for _, scope := range []string{"aggregated", "global"} { // An aggregated list may leave out what is global.
			list := root + "/" + scope + "/" + collection
			if m, _ := sandbox.Match(http.MethodGet, list); m != nil {
				lists = append(lists, &computeList{httpMethod: http.MethodGet, path: list})
			}
		}
	}
	r.readAll(lists)
	failed, shared := map[string]error{}, []string(nil)
	for _, list := range lists {
		r.plant(list.httpMethod, list.path, list.items...)
		failed[listOf(list.path)] = cmp.Or(failed[listOf(list.path)], list.err)
		for _, item := range list.items {
			members = append(members, memberLists(item)...)
			shared = append(shared, slices.DeleteFunc(sandbox.References(root, item), func(reference string) bool {
				return kindOf(reference) != "compute/subnetworks" || r.projectIn(reference) == project
			})...)
		}
	}
	r.notes.shared.Store(project, slices.Compact(slices.Sorted(slices.Values(shared))))
	r.copyMembers(members)
	for collection, err := range failed {
		if err != nil {
			r.missed(collection, err)
		} else {
			r.notes.set(listed, collection)
		}
	}
}

// sharedSubnets gives the subnetworks in other projects that a project's resources are on.
func (r *reader) sharedSubnets(project string) []string {
	subnets, _ := r.notes.shared.Load(project)
	paths, _ := subnets.([]string)
	return paths
}

// memberLists gives the reads that tell what is in a group.
func memberLists(group object) (lists []*computeList) {
	_, name, _ := strings.Cut(group.Str("selfLink"), "/projects/")
	var verbs []string
	switch collection := path.Base(path.Dir(name)); {
	case collection == "instanceGroupManagers" && group.Bool("status.stateful.hasStatefulConfig"):
		verbs = []string{"listPerInstanceConfigs", "listManagedInstances"}
	case collection == "instanceGroupManagers":
		verbs = []string{"listManagedInstances"}
	case collection == "instanceGroups" && group.Int("size") > 0 && strings.Contains(name, "/zones/"):
		verbs = []string{"listInstances"}
	case collection == "networkEndpointGroups" && group.Int("size") > 0:
		verbs = []string{"listNetworkEndpoints"}
	}
	for _, verb := range verbs {
		lists = append(lists, &computeList{httpMethod: http.MethodPost, path: computeRoot + "projects/" + name + "/" + verb})
	}
	return lists
}

func (r *reader) copyMembers(lists []*computeList) {
	r.readAll(lists)
	for _, list := range lists {
		if r.plant(list.httpMethod, list.path, list.items...); list.err != nil {
			r.missed(list.path, list.err)
		}
	}
}
