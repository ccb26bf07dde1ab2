package replay

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

var (
	linkVersion = regexp.MustCompile(`(googleapis\.com)/(sql/)?(v\d+)(alpha|beta)\d*/`)
	etag        = regexp.MustCompile(`"etag":\s*"(\\.|[^"\\])*"`)
)

// playService is play for the APIs other than Compute and DNS.
func (p *player) playService(e Exchange) (*apispec.Method, *comparison) {
	u, err := url.Parse(p.rename(strings.ReplaceAll(e.Request.URL, "${projectNumber}", "example-project")))
	if err != nil {
		return nil, nil
	}
	m, target := Match(e.Request.Method, u)
	polls := m != nil && m.Verb() == "get" && strings.HasSuffix(m.Response, "Operation")
	if m == nil || polls && !slices.Contains(p.made["operations"], path.Base(target)) { // A method that is not served began it.
		return nil, nil
	}
	body := parse(etag.ReplaceAllString(p.rename(e.Request.Body), `"etag":null`)) // GCP's etags are not ours.
	if m.Request != "" && otherVersion.MatchString(u.Path) {
		conform.Body(m.Request, body, func(p conform.Problem) bool { return p.Kind == conform.Unknown })
	}
	p.noteSent(body)
	query := u.Query()
	query.Del("etag")
	if query.Has("network") {
		query.Set("network", p.rename(query.Get("network")))
	}
	status, got := p.send(e.Request.Method, target+"?"+query.Encode(), body)
	if status == http.StatusNotImplemented {
		p.t.Logf("not served: %s", m.ID)
		if name, _ := parse(e.Response.Body)["name"].(string); strings.HasSuffix(m.Response, "Operation") {
			delete(p.names, name) // A placeholder stands for one operation after another.
		}
		return nil, nil
	}
	want := parse(e.Response.Body)
	if number, ok := want["projectNumber"].(string); ok && m.API() == "cloudresourcemanager" && got["projectNumber"] != nil {
		p.names["projects/"+number+"/"] = fmt.Sprint("projects/", got["projectNumber"], "/")
	}
	if status == http.StatusOK && e.Response.Code == http.StatusOK {
		p.learnNames(m, want, got)
		if generation, _ := want["generation"].(string); want["kind"] == "storage#object" && generation != "" {
			p.names[generation] = fmt.Sprint(got["generation"])
		}
	}
	want = parse(linkVersion.ReplaceAllString(p.rename(e.Response.Body), "$1/$3/"))
	if want, got = withoutNumber(want), withoutNumber(got); want["kind"] == "storage#object" {
		want["size"], want["contentType"], want["mediaLink"] = nil, nil, nil // The content is a stand-in, and the link holds a host.
	}
	if strings.HasSuffix(m.Response, "Operation") && want != nil {
		delete(want, "metadata") // The documents do not give its type.
		response, _ := want["response"].(object)
		if want["response"] = (object{"name": response["name"]}); response["name"] == nil {
			delete(want, "response")
		}
		if want["done"] != true && want["status"] != "DONE" || !polls { // How far the work has come is a matter of time.
			want["done"], want["status"], want["endTime"], want["response"] = nil, nil, nil, nil
		}
	}
	return m, compare(m, e.Response.Code, status, want, got)
}

// withoutNumber hides the sandbox's number for the project, as the recordings hide GCP's.
func withoutNumber(body object) object {
	number := core.ProjectNumber("example-project")
	return parse(strings.NewReplacer("projects/"+number+"/", "projects/example-project/", number, "123456789").Replace(string(core.Encode(body))))
}

// learnNames pairs the names that GCP chose, for an operation or a new object, with those that the sandbox chose.
func (p *player) learnNames(m *apispec.Method, want, got object) {
	pair := func(want, got object) {
		theirs, _ := want["name"].(string)
		ours, _ := got["name"].(string)
		if theirs != "" && ours != "" && path.Base(theirs) != path.Base(ours) {
			p.names[theirs] = ours
		}
	}
	switch operation := strings.HasSuffix(m.Response, "Operation"); {
	case operation && m.Verb() != "get":
		pair(want, got)
		p.use("operations", path.Base(fmt.Sprint(got["name"])))
	case operation:
		theirs, _ := want["response"].(object)
		ours, _ := got["response"].(object)
		pair(theirs, ours)
	case m.Verb() == "create":
		pair(want, got)
	}
}

func (p *player) rename(text string) string {
	var theirs, pairs []string
	for name := range p.names {
		theirs = append(theirs, name)
	}
	slices.SortFunc(theirs, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, name := range theirs {
		pairs = append(pairs, name, p.names[name])
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// noteSent remembers the names of the fields to which a request has given a value.
func (p *player) noteSent(value any) {
	switch value := value.(type) {
	case object:
		for name, member := range value {
			p.sent[name] = p.sent[name] || !isZero(member)
			p.noteSent(member)
		}
	case []any:
		for _, item := range value {
			p.noteSent(item)
		}
	}
}

func isZero(value any) bool {
	return slices.Contains([]string{"<nil>", "", "false", "0", "[]", "map[]"}, fmt.Sprint(value))
}

// unsent tells whether the sandbox lacks a field that no request has set, so that GCP must have filled it in.
func (p *player) unsent(d difference) bool {
	return d.got == nil && !p.sent[d.field[strings.LastIndex(d.field, ".")+1:]]
}
