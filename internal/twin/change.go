package twin

import (
	"errors"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

var serviceHost = regexp.MustCompile(`[-a-z0-9]+\.googleapis\.com`)

// prepareChange copies what could refuse a change or be touched by it, beyond the objects along its path.
func (r *reader) prepareChange(request *http.Request, m *apispec.Method, body object, exists bool) error {
	target := strings.TrimPrefix(request.URL.EscapedPath(), "/upload")
	r.copyReferences(target, m, body)
	switch verb := m.Verb(); {
	case m.API() == "serviceusage" && strings.HasSuffix(strings.ToLower(verb), "enable"):
		for _, host := range serviceHost.FindAllString(target+string(core.Encode(body)), -1) {
			r.notes.set(enabledAPI, host)
		}
	case m.ID == "cloudresourcemanager.projects.create":
		if found, _ := r.copyAnswer(http.MethodGet, target+"/"+url.PathEscape(body.Str("projectId")), nil); found == nil {
			r.notes.set(madeProject, body.Str("projectId"))
		}
	case m.API() == "servicenetworking":
		r.copyConnection(body.Str("network") + body.Str("consumerNetwork"))
	case m.API() == "dns" && m.Resource() == "policies":
		r.copyAlso("/dns/v1/projects/" + sandbox.ProjectIn(target) + "/policies")
	case verb == "pull" && exists:
		r.notes.gap(strings.TrimSuffix(target, ":pull"), "its messages are not copied, since pulling them would change it")
	case verb == "create" && m.HTTPMethod == http.MethodPut:
		r.notes.set(addedTo, path.Dir(target))
	case verb == "create", verb == "insert":
		return r.prepareCreate(target, request.URL.Query(), body)
	case verb == "delete" && strings.HasSuffix(m.Path, "}"):
		if exists {
			r.copyUsers(target, m)
		}
		r.notes.set(deleted, target)
	}
	return nil
}

// prepareCreate copies whatever has the name already.
func (r *reader) prepareCreate(collection string, query url.Values, body object) (err error) {
	names := []string{body.Str("name"), query.Get("name")}
	for parameter := range query {
		if strings.HasSuffix(parameter, "Id") && !slices.Contains([]string{"requestId", "clientOperationId", "projectId"}, parameter) {
			names = append(names, query.Get(parameter))
		}
	}
	for _, name := range names {
		if name != "" && !strings.Contains(name, "/") && err == nil {
			_, err = r.copyObjects(collection + "/" + url.PathEscape(name))
		}
	}
	if r.notes.set(addedTo, collection); errors.Is(err, gcp.ErrDisabled) {
		return err
	}
	return nil
}

// copyReferences takes on trust what it may not read, as a right to use something is often given without that.
func (r *reader) copyReferences(target string, m *apispec.Method, body object) {
	references := sandbox.References(target, body)
	if m.Verb() == "setIamPolicy" { // Only new grants are checked.
		present, _ := r.copyAnswer(policyRead(target))
		known := sandbox.References(target, present)
		references = slices.DeleteFunc(references, func(reference string) bool { return slices.Contains(known, reference) })
	}
	if m.API() == "compute" {
		references = append(references, r.sharedSubnets(sandbox.ProjectIn(target))...)
	}
	for _, reference := range references {
		project := r.projectIn(reference)
		if r.notes.has(madeProject, project) {
			continue
		}
		reference = strings.Replace(reference, "/projects/"+sandbox.ProjectIn(reference)+"/", "/projects/"+project+"/", 1)
		switch exists, err := r.copyObjects(reference); {
		case err != nil:
			r.assume(reference, err)
		case kindOf(reference) == "secretmanager/secrets": // Cloud Run checks that its account may read it.
			policies := []string{"/cloudresourcemanager/v1/projects/" + project, reference}
			if !exists {
				policies = policies[:1]
			}
			for _, holder := range policies {
				if err := r.copyPolicy(holder + ":getIamPolicy"); err != nil {
					r.missed(holder+":getIamPolicy", err)
				}
			}
		case m.API() == "sqladmin" && kindOf(reference) == "compute/networks":
			r.copyConnection(strings.TrimPrefix(reference, computeRoot))
		}
	}
}

// copyConnection copies a network's private service access, with the databases that use it.
func (r *reader) copyConnection(network string) {
	project := r.projectIn("/" + network)
	if number, known := r.notes.numberOf.Load(project); known {
		numbered := "projects/" + number.(string) + "/global/networks/" + path.Base(network)
		r.copyAlso("/servicenetworking/v1/services/servicenetworking.googleapis.com/connections?network=" + url.QueryEscape(numbered))
		r.copyAlso("/sqladmin/v1/projects/" + project + "/instances")
	}
}

// users are the lists, within a project, of what uses a kind from outside it. Compute Engine's own are copied with the project.
var users = map[string]string{
	"compute/networks":              "/container/v1/projects/PROJECT/locations/-/clusters",
	"compute/subnetworks":           "/container/v1/projects/PROJECT/locations/-/clusters",
	"monitoring/groups":             "/monitoring/v3/projects/PROJECT/groups",
	"monitoring/uptimeCheckConfigs": "/monitoring/v3/projects/PROJECT/alertPolicies",
	"pubsub/topics":                 "/pubsub/v1/projects/PROJECT/subscriptions",
	"sqladmin/instances":            "/sqladmin/v1/projects/PROJECT/instances",
}

// copyUsers copies what could keep an object from being deleted, or would go with it.
func (r *reader) copyUsers(target string, remove *apispec.Method) {
	if list := users[kindOf(target)]; list != "" {
		r.copyAlso(strings.Replace(list, "PROJECT", sandbox.ProjectIn(target), 1))
	}
	if kindOf(target) == "storage/b" {
		r.copyAlso(target + "/o?versions=true")
		return
	}
	for _, m := range remove.Document.Methods() {
		if collection := path.Base(m.Path); m.Verb() == "list" && m.Resource() == remove.Resource()+"."+collection && generic.Serves(m) && !isRecordOfChange(m) {
			r.copyAlso(target + "/" + collection)
		}
	}
}
