package sandbox_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/sandboxtest"
)

const (
	zone   = "zones/us-east1-b/"
	region = "regions/us-east1/"
	links  = "https://www.googleapis.com/compute/v1/projects/demo/"
	debian = "projects/debian-cloud/global/images/family/debian-12"
)

// A client speaks to project demo. A path is relative to that project in Compute, or in DNS if it names managedZones.
type client struct {
	testing.TB
	*sandbox.Server
}

func start(t testing.TB, opts sandbox.Options, tolerate ...string) client {
	return client{t, sandboxtest.Start(t, opts, tolerate...)}
}

type reply struct {
	status int
	body   any
}

// at prints what is at a dotted path, where a number indexes a list and # counts it. It is empty for what is absent.
func (r reply) at(path string) string {
	v := r.body
	for step := range strings.SplitSeq(path, ".") {
		list, _ := v.([]any)
		members, _ := v.(map[string]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			v = list[i]
		} else if v = members[step]; step == "#" {
			v = len(list)
		}
	}
	if v == nil {
		return ""
	}
	return fmt.Sprint(v)
}

// outcome is "ok", an HTTP error's status and reason or code, or an operation's error code.
func (r reply) outcome() string {
	if r.status >= 300 {
		return fmt.Sprint(r.status, " ", cmp.Or(r.at("error.errors.0.reason"), r.at("error.status")))
	} else if code := r.at("error.errors.0.code"); code != "" {
		return code
	}
	return "ok"
}

func (c client) try(method, path, body string) (reply, error) {
	switch path = strings.Replace(path, "https://www.googleapis.com", "", 1); {
	case strings.HasPrefix(path, "managedZones"):
		path = "/dns/v1/projects/demo/" + path
	case !strings.HasPrefix(path, "/"):
		path = "/compute/v1/projects/demo/" + path
	}
	request, err := http.NewRequest(method, c.URL()+path, strings.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	r := reply{status: response.StatusCode}
	decoder := json.NewDecoder(response.Body)
	decoder.UseNumber()
	if err := decoder.Decode(&r.body); err != nil && err != io.EOF {
		return r, err
	}
	// The sandbox's answers are checked too.
	if m, _ := conform.Match(method, request.URL); m != nil && m.Response != "" && r.status == http.StatusOK {
		answer, _ := r.body.(map[string]any)
		for _, p := range conform.Body(m.Response, answer, nil) {
			if p.Kind != conform.OutputOnly && !strings.Contains(p.Path, "future") {
				c.Errorf("the answer to %s breaks the discovery documents: %s", m.ID, p)
			}
		}
	}
	return r, nil
}

func (c client) send(method, path, body string) reply {
	c.Helper()
	r, err := c.try(method, path, body)
	if err != nil {
		c.Fatalf("%s %s: %v", method, path, err)
	}
	return r
}

func (c client) get(path string) reply { return c.send(http.MethodGet, path, "") }

func (c client) await(r reply) reply {
	for r.at("kind") == "compute#operation" && r.at("status") != "DONE" {
		r = c.send(http.MethodPost, r.at("selfLink")+"/wait", "")
	}
	return r
}

// run plays a script. A step is "METHOD PATH [BODY] [=> EXPECTATION; ...]", and may go on over indented lines.
// An expectation is an outcome or PATH=VALUE, and the outcome is "ok" unless given. Operations are awaited unless the
// method ends in &. In a step, <PATH FIELD> stands for that field of that resource.
func (c client) run(script string) {
	c.Helper()
	for step := range strings.Lines(strings.ReplaceAll(strings.TrimSpace(script), "\n\t\t\t", " ")) {
		for strings.Contains(step, "<") {
			before, rest, _ := strings.Cut(step, "<")
			inner, after, _ := strings.Cut(rest, ">")
			path, field, _ := strings.Cut(inner, " ")
			step = before + c.get(path).at(field) + after
		}
		request, expectations, _ := strings.Cut(strings.TrimSpace(step), " => ")
		if request == "" {
			continue
		}
		words := append(strings.SplitN(request, " ", 3), "")
		method, background := strings.CutSuffix(words[0], "&")
		r := c.send(method, words[1], words[2])
		if !background {
			r = c.await(r)
		}
		outcome := "ok"
		for expectation := range strings.SplitSeq(expectations, "; ") {
			if path, want, isField := strings.Cut(expectation, "="); isField && r.at(path) != want {
				c.Errorf("%s: %s is %q, want %q", request, path, r.at(path), want)
			} else if !isField && expectation != "" {
				outcome = expectation
			}
		}
		if r.outcome() != outcome {
			c.Fatalf("%s: got %s, want %s: %v", request, r.outcome(), outcome, r.body)
		}
	}
}

func (c client) wantResources(want ...string) {
	c.Helper()
	var got []string
	for _, r := range c.Resources() {
		got = append(got, fmt.Sprint(r["kind"], " ", r["name"]))
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		c.Errorf("resources are %q, want %q", got, want)
	}
}

// vm is the body of an insert. Later members of a JSON object win, so more can override.
func vm(name string, more ...string) string {
	return `{"name":"` + name + `","machineType":"` + zone + `machineTypes/e2-small","networkInterfaces":[{}],` +
		`"disks":[{"boot":true,"autoDelete":true,"initializeParams":{"sourceImage":"` + debian + `"}}]` +
		strings.Join(append([]string{""}, more...), ",") + "}"
}

// open starts a sandbox whose requests are not checked.
func open(t testing.TB, opts sandbox.Options) client {
	server, err := sandbox.Start(t.Context(), "", opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return client{t, server}
}

func mustJSON(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

func decodeAny(data []byte) (v any) {
	if err := json.Unmarshal(data, &v); err != nil {
		panic(err)
	}
	return v
}

// eventually waits for work that has no operation.
func (c client) eventually(path, field, want string) {
	c.Helper()
	for deadline := time.Now().Add(10 * time.Second); c.get(path).at(field) != want; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			c.Fatalf("%s: %s never became %q: %v", path, field, want, c.get(path).body)
		}
	}
}
