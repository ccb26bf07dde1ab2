package replay

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
)

// A player sends one recording to a sandbox, standing in for the names, ids and fingerprints that it cannot know.
type player struct {
	t        *testing.T
	server   *sandbox.Server
	deleting []string            // operations that stay unfinished until the recording shows that they have ended
	made     map[string][]string // names by collection, the last used first
	aliases  map[string]string
	address  map[string]string // the last reserved address, by scope
	adopted  map[string]bool
	names    map[string]string // the names that GCP chose in other APIs, and ours
	sent     map[string]bool   // by the name of a field
}

var (
	hiddenName      = regexp.MustCompile(`(\w+)/\$\{\w+\}`)
	projectByNumber = regexp.MustCompile(`projects/\d+/`)
	longToken       = regexp.MustCompile(`operation-[-0-9a-f]+|\d{15,}|\d+\.\d+\.\d+\.\d+|\b[0-9a-f]{4}:[0-9a-f:]{5,}`)
)

func parse(text string) (body object) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&body) // Some recorded bodies are empty or not JSON.
	return body
}

func (p *player) send(method, target string, body object) (int, object) {
	data, _ := json.Marshal(body)
	if body == nil {
		data = nil
	}
	mediaType := "application/json"
	if strings.HasPrefix(target, "/upload/") {
		data, mediaType = withContent(data)
	}
	request, err := http.NewRequestWithContext(p.t.Context(), method, p.server.URL()+target, strings.NewReader(string(data)))
	if err != nil {
		p.t.Fatal(err)
	}
	request.Header.Set("Content-Type", mediaType)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		p.t.Fatal(err)
	}
	defer response.Body.Close()
	var answer json.RawMessage
	_ = json.NewDecoder(response.Body).Decode(&answer) // There may be none.
	return response.StatusCode, parse(string(answer))
}

func (p *player) use(collection, name string) {
	p.made[collection] = slices.Insert(slices.DeleteFunc(p.made[collection], func(n string) bool { return n == name }), 0, name)
}

// fill replaces hidden names by the last used of their collection, and recorded ids and addresses by ours.
func (p *player) fill(text string) string {
	text = hiddenName.ReplaceAllStringFunc(text, func(match string) string {
		collection := path.Dir(match)
		return collection + "/" + append(slices.Clone(p.made[collection]), "default")[0]
	})
	return p.translate(text)
}

func (p *player) translate(text string) string {
	return longToken.ReplaceAllStringFunc(text, func(token string) string {
		if ours, ok := p.aliases[token]; ok && token != "8.8.8.8" {
			return ours
		}
		return token
	})
}

// play gives nil for an exchange that is not with an API or kind that the sandbox serves.
func (p *player) play(e Exchange) (*apispec.Method, *comparison) {
	_, target, _ := strings.Cut(strings.TrimPrefix(e.Request.URL, "https://"), "/")
	if api := conform.API(target); api != "compute" && api != "dns" {
		if p.names == nil {
			return nil, nil
		}
		return p.playService(e)
	}
	target, query, _ := strings.Cut("/"+projectByNumber.ReplaceAllStringFunc(target, p.rename), "?")
	m, _ := conform.Match(e.Request.Method, &url.URL{Path: target})
	if m == nil {
		return nil, nil
	}
	if decoded, err := url.ParseQuery(query); err == nil {
		for _, values := range decoded {
			values[0] = p.fill(values[0])
		}
		query = decoded.Encode()
	}
	// A placeholder can stand for any resource of its kind, or one not made yet: take the one that fits best.
	targets, collection := []string{target}, ""
	if found := hiddenName.FindAllStringSubmatch(target, -1); found != nil {
		last := found[len(found)-1]
		targets, collection = nil, last[1]
		names := slices.Clone(p.made[collection])
		if names == nil && e.Request.Method == http.MethodGet {
			names = []string{"default"}
		}
		for _, name := range append(names, "absent") {
			targets = append(targets, strings.Replace(target, last[0], collection+"/"+name, 1))
		}
	}
	var best *comparison
	var bestTarget string
	for _, target := range targets {
		target = p.fill(target)
		c, status := p.try(m, e, target, query, collection == "")
		if status == http.StatusNotImplemented {
			p.t.Logf("not served: %s", m.ID)
			return nil, nil
		}
		changed := e.Request.Method != http.MethodGet && m.Verb() != "wait" && status < 300
		if best == nil || changed || score(c) < score(best) {
			best, bestTarget = c, target
		}
		if changed || len(c.differences) == 0 {
			break
		}
	}
	if name := path.Base(bestTarget); collection != "operations" && slices.Contains(p.made[collection], name) {
		p.use(collection, name)
	}
	maps.Copy(p.aliases, best.aliases)
	return m, best
}

func score(c *comparison) int {
	if len(c.differences) > 0 && strings.HasPrefix(c.differences[0].field, "status ") {
		return 1000
	}
	return len(c.differences)
}

func (p *player) try(m *apispec.Method, e Exchange, target, query string, named bool) (*comparison, int) {
	want, collection := parse(p.translate(e.Response.Body)), path.Base(target)
	if named && m.Verb() == "get" && want["kind"] == "compute#instanceGroupManager" {
		p.adopt(target, parse(e.Response.Body))
	}
	body := parse(p.fill(e.Request.Body))
	if name, _ := body["name"].(string); placeholder.MatchString(name) {
		body["name"] = placeholder.ReplaceAllString(name, fmt.Sprint("made-", len(p.made[collection])))
		if m.Verb() == "patch" || m.Verb() == "update" {
			body["name"] = path.Base(target)
		}
	}
	if body["IPAddress"] == "8.8.8.8" {
		body["IPAddress"] = p.address[path.Dir(target)]
	}
	if e.Response.Code != http.StatusPreconditionFailed {
		p.refreshFingerprints(m, target, body)
	}
	if want["kind"] == "compute#operation" && want["status"] == "DONE" && strings.HasSuffix(fmt.Sprint(want["operationType"]), "delete") {
		p.finish(path.Base(strings.TrimSuffix(target, "/wait")))
	}
	status, got := p.send(e.Request.Method, target+"?"+query, body)
	// A deletion can end before its client polls it.
	for len(p.deleting) > 0 && (status == http.StatusBadRequest && e.Response.Code == http.StatusOK ||
		named && m.Verb() == "get" && status == http.StatusOK && e.Response.Code == http.StatusNotFound) {
		p.finish(p.deleting[0])
		status, got = p.send(e.Request.Method, target+"?"+query, body)
	}
	if m.Verb() == "delete" && got["kind"] == "compute#operation" {
		p.deleting = append(p.deleting, fmt.Sprint(got["name"]))
	}
	if name, _ := body["name"].(string); status == http.StatusOK && (m.Verb() == "insert" || m.Verb() == "create") {
		p.use(collection, name)
	}
	if got["kind"] == "compute#operation" && e.Request.Method != http.MethodGet {
		p.use("operations", fmt.Sprint(got["name"]))
	}
	if got["kind"] == "compute#address" {
		p.address[path.Dir(path.Dir(target))] = fmt.Sprint(got["address"])
	}
	return compare(m, e.Response.Code, status, want, got), status
}

func (p *player) finish(operation string) {
	p.deleting = slices.DeleteFunc(p.deleting, func(name string) bool { return name == operation })
	if err := p.server.Finish(operation); err != nil {
		p.t.Fatal(err)
	}
}

// refreshFingerprints puts the sandbox's current fingerprints where the request had GCP's.
func (p *player) refreshFingerprints(m *apispec.Method, target string, body object) {
	for _, field := range []string{"fingerprint", "labelFingerprint"} {
		if body[field] == nil {
			continue
		}
		_, live := p.send(http.MethodGet, strings.TrimSuffix(target, "/"+m.Verb()), nil)
		if part, ok := live[strings.ToLower(strings.TrimPrefix(m.Verb(), "set"))].(object); ok && field == "fingerprint" {
			live = part
		}
		body[field] = live[field]
	}
}

// adopt makes a managed group that another service made, from the settings in its recorded state.
func (p *player) adopt(target string, recorded object) {
	if status, _ := p.send(http.MethodGet, target, nil); status == http.StatusOK && !p.adopted[target] {
		return
	}
	p.adopted[target] = true
	_, deletion := p.send(http.MethodDelete, target, nil)
	p.finish(fmt.Sprint(deletion["name"]))
	template := strings.TrimPrefix(fmt.Sprint(recorded["instanceTemplate"]), "https://www.googleapis.com")
	p.send(http.MethodPost, path.Dir(template), parse(`{"name": "`+path.Base(template)+`", "properties": {"machineType": "e2-small", "networkInterfaces": [{}],
		"disks": [{"boot": true, "autoDelete": true, "initializeParams": {"sourceImage": "projects/cos-cloud/global/images/family/cos-stable"}}]}}`))
	if status, answer := p.send(http.MethodPost, path.Dir(target), recorded); status != http.StatusOK {
		p.t.Errorf("cannot make %s: %v", target, answer)
		return
	}
	for stable := false; !stable; {
		_, live := p.send(http.MethodGet, target, nil)
		stable = live["status"].(object)["isStable"] == true
	}
}
