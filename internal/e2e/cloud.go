package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

// Resources returns what clients have made of a kind, such as compute#instance.
func (p *Project) Resources(kind string) []Object { return ofKind(p.Cloud.Resources(), kind, "*") }

// Resource returns the one resource of a kind whose name matches a glob.
func (p *Project) Resource(kind, name string) Object {
	p.T.Helper()
	found := ofKind(p.Cloud.Resources(), kind, name)
	if len(found) != 1 {
		p.T.Fatalf("%d resources of kind %s are named %s, want 1", len(found), kind, name)
	}
	return found[0]
}

func ofKind(resources []Object, kind, name string) (found []Object) {
	for _, resource := range resources {
		if matches, _ := path.Match(name, fmt.Sprint(resource["name"])); matches && resource["kind"] == kind {
			found = append(found, resource)
		}
	}
	return found
}

// Inject puts a fault in force, given by its spec in docs/sandbox.md.
func (p *Project) Inject(spec string) *sandbox.Injection {
	p.T.Helper()
	injection, err := inject(p.Cloud, spec)
	Must(p.T, err)
	return injection
}

func inject(cloud *sandbox.Server, spec string) (*sandbox.Injection, error) {
	fault, err := sandbox.ParseFault(spec)
	if err != nil {
		return nil, err
	}
	return cloud.Inject(fault)
}

// Calls returns the requests so far for an API method, such as compute.instances.insert.
func (p *Project) Calls(method string) []sandbox.Request {
	return slices.DeleteFunc(p.Cloud.Requests(), func(r sandbox.Request) bool { return r.Call != method })
}

// Mutations returns those that are sent during an action, named as in instances.stop.
func (p *Project) Mutations(action func()) (sent []string) {
	p.T.Helper()
	before := len(p.Cloud.Requests())
	action()
	for _, request := range p.Cloud.Requests()[before:] {
		if request.Mutation {
			_, call, _ := strings.Cut(request.Call, ".")
			sent = append(sent, call)
		}
	}
	return sent
}

// WithoutMutations checks that none is sent during an action.
func (p *Project) WithoutMutations(action func()) {
	p.T.Helper()
	before := p.Cloud.Stats().Mutations // A sandbox with a folder counts requests, but keeps no log.
	names := p.Mutations(action)
	if sent := p.Cloud.Stats().Mutations - before; sent > 0 {
		p.T.Fatalf("%d mutations were sent where none was due: %q", sent, names)
	}
}

// API calls the sandbox as another client would, and waits for the operation.
// The target is a selfLink, or a path from the sandbox's root; the body is JSON
// text or a value to encode.
func (p *Project) API(method, target string, body any) Object {
	p.T.Helper()
	reply, err := Call(http.DefaultClient, p.Cloud.URL(), method, target, body)
	Must(p.T, err)
	return reply
}

// Call is [Project.API] for any client and root.
func Call(client *http.Client, root, method, target string, body any) (Object, error) {
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		text = string(encoded)
	}
	request, err := http.NewRequest(method, root+strings.TrimPrefix(target, "https://www.googleapis.com"), strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	raw, err := io.ReadAll(response.Body)
	var reply Object
	if err == nil && len(raw) > 0 {
		err = json.Unmarshal(raw, &reply)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s %s: %s: %w: %s", method, target, response.Status, err, raw)
	case response.StatusCode >= http.StatusBadRequest || reply["error"] != nil:
		return reply, fmt.Errorf("%s %s: %s: %s", method, target, response.Status, raw)
	case reply["kind"] == "compute#operation" && reply["status"] != "DONE":
		return Call(client, root, http.MethodPost, fmt.Sprint(reply["selfLink"], "/wait"), nil)
	default:
		return reply, nil
	}
}

// Link returns where [Call] finds one of the sandbox's resources.
func Link(resource Object) string {
	api, _, _ := strings.Cut(Text(resource["kind"]), "#")
	link, _ := resource["selfLink"].(string)
	if host, rest, _ := strings.Cut(strings.TrimPrefix(link, "https://"), "/"); host == "www.googleapis.com" {
		return link
	} else if link != "" {
		return "/" + strings.TrimSuffix(host, ".googleapis.com") + "/" + rest
	}
	versions := apispec.Versions(api)
	if api == "iam" { // its later versions have only other kinds
		return fmt.Sprint("/iam/v1/", resource["name"])
	}
	return fmt.Sprint("/", versions[len(versions)-1], "/", resource["name"])
}
