package twin

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/policy"
	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/compute"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

// prepare copies what a request could touch. It returns the answer if only the original can give
// that, and an error if the request would have failed there.
func (r *reader) prepare(request *http.Request) (answer object, err error) {
	target, query := request.URL.EscapedPath(), ownQuery(request.URL.Query())
	m, _ := sandbox.Match(request.Method, target)
	if m == nil || isRecordOfChange(m) || r.notes.has(madeProject, r.projectIn(target)) {
		return nil, nil
	}
	if isProvided(m, target) {
		return r.answers.do("provided "+target+query, func() (object, error) { return r.read(http.MethodGet, target+query, nil, nil) })
	}
	body := object(sandbox.PeekBody(request))
	reads := request.Method == http.MethodGet || m.Verb() == "getIamPolicy"
	objectQuery := ""
	if reads && m.Verb() == "get" {
		objectQuery = query
	}
	exists, err := r.copyObjects(target + objectQuery)
	switch {
	case generic.IsPolicyMethod(m) && (exists || err != nil):
		err = r.copyPolicy(target)
	case !exists && err == nil, request.Method != http.MethodGet, r.notes.has(listed, listOf(target)):
	case m.Verb() == "list", m.Verb() == "aggregatedList":
		err = r.unlessEnabled(target, r.copyList(http.MethodGet, target+query))
	case m.Verb() == "access", m.Verb() == "getBillingInfo", m.ID == "compute.projects.get":
		_, err = r.copyAnswer(http.MethodGet, target, nil)
	}
	if err != nil {
		r.missed(target, err)
	}
	if reads || errors.Is(err, gcp.ErrDisabled) {
		return nil, err
	}
	return nil, r.prepareChange(request, m, body, exists)
}

// ownQuery leaves out the parameters that would narrow an answer to a page or to some fields.
func ownQuery(query url.Values) string {
	for _, name := range []string{"alt", "fields", "maxResults", "pageSize", "pageToken", "prettyPrint"} {
		query.Del(name)
	}
	return strings.TrimSuffix("?"+query.Encode(), "?")
}

// isRecordOfChange picks out the operations and the like, which are the twin's own.
func isRecordOfChange(m *apispec.Method) bool {
	return strings.HasSuffix(strings.ToLower(m.Resource()), "operations") || m.API() == "dns" && m.Resource() == "changes" && m.HTTPMethod == http.MethodGet
}

var catalogue = []string{"acceleratorTypes", "diskTypes", "regionDiskTypes", "imageFamilyViews", "machineTypes", "regions", "zones"}

// isProvided picks out the reads of what Google provides and no run can change.
func isProvided(m *apispec.Method, target string) bool {
	public := m.Resource() == "images" && !compute.Keeps(strings.TrimPrefix(target, computeRoot))
	return m.HTTPMethod == http.MethodGet && strings.HasPrefix(m.Verb(), "get") &&
		(m.API() == "compute" && (public || slices.Contains(catalogue, m.Resource())) || m.ID == "iam.roles.get")
}

// children are copied along with their parent, since the sandbox goes by all of them. They are by API and collection.
var children = map[string][]string{
	"dns/managedZones": {"rrsets"}, "secretmanager/secrets": {"versions"}, "cloudkms/cryptoKeys": {"cryptoKeyVersions"},
	"sqladmin/instances": {"users", "databases"},
}

func apiOf(path string) string {
	api, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return api
}

// kindOf is such as dns/managedZones.
func kindOf(object string) string { return apiOf(object) + "/" + path.Base(path.Dir(object)) }

// copyObjects copies the project and the objects along a path. It reports whether the last of them may be the original's.
func (r *reader) copyObjects(target string) (exists bool, err error) {
	r.copyProject(target)
	objects := sandbox.ObjectsAlong(target)
	_, query, _ := strings.Cut(target, "?")
	unread := map[string]error{}
	for i, each := range objects {
		if r.notes.has(deleted, each) {
			return false, nil
		} else if r.notes.has(listed, listOf(each)) {
			continue
		}
		asked := each
		if i == len(objects)-1 && query != "" {
			asked += "?" + query
		}
		var found object
		found, err = r.copyAnswer(http.MethodGet, asked, nil)
		// Some APIs forbid reading what they lack, such as what only the twin has made.
		if err = r.unlessEnabled(each, err); err != nil && !r.notes.has(addedTo, path.Dir(each)) {
			unread[each] = err
			continue
		}
		for _, parent := range slices.Sorted(maps.Keys(unread)) { // The sandbox serves nothing without it.
			r.assume(parent, unread[parent])
		}
		if found == nil && kindOf(each) == "storage/b" {
			return false, r.copy.LacksBucket(path.Base(each))
		} else if found == nil {
			return false, nil
		}
		for _, collection := range children[kindOf(each)] {
			r.copyAlso(each + "/" + collection)
		}
	}
	return err == nil, err
}

// unlessEnabled forgives that an API is disabled, once the run has enabled it in the twin.
func (r *reader) unlessEnabled(target string, err error) error {
	if errors.Is(err, gcp.ErrDisabled) && r.notes.has(enabledAPI, apiOf(target)+".googleapis.com") {
		return nil
	}
	return err
}

// assume puts a stand-in in the place of what could not be read.
func (r *reader) assume(object string, cause error) {
	if r.server.StandIn(object, rehearsal.Hint{}) == nil {
		r.notes.gap(object, "a stand-in takes its place: "+cause.Error())
	} else {
		r.missed(object, cause)
	}
}

var policyVerb = lazy.Compile(`([:/])setIamPolicy$`)

// policyRead gives the path that reads the policy that a path reads or writes, in the version that shows conditions.
func policyRead(target string) (httpMethod, path string, body object) {
	path = policyVerb.ReplaceAllString(target, "${1}getIamPolicy")
	m, _ := sandbox.Match(http.MethodGet, path)
	if m == nil || m.Verb() != "getIamPolicy" {
		if m, _ = sandbox.Match(http.MethodPost, path); m == nil {
			return http.MethodPost, path, nil
		}
	}
	if m.Request != "" {
		body = object{"options": object{"requestedPolicyVersion": policy.Version}}
	}
	for name := range m.Query() {
		if strings.HasSuffix(name, "equestedPolicyVersion") {
			path += "?" + name + "=" + strconv.Itoa(policy.Version)
		}
	}
	return m.HTTPMethod, path, body
}

func (r *reader) copyPolicy(target string) error {
	_, err := r.copyAnswer(policyRead(target))
	return r.unlessEnabled(target, err)
}
