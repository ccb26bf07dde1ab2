package sandbox_test

import (
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
)

// corrupt replaces, empties or removes one value somewhere within a decoded body.
func corrupt(random *rand.Rand, v any) any {
	switch v := v.(type) {
	case map[string]any:
		if keys := slices.Sorted(maps.Keys(v)); len(keys) > 0 && random.IntN(8) > 0 {
			key := keys[random.IntN(len(keys))]
			v[key] = corrupt(random, v[key])
			return v
		}
		return []any{nil, map[string]any{}}[random.IntN(2)]
	case []any:
		if len(v) > 0 && random.IntN(3) > 0 {
			v[0] = corrupt(random, v[0])
			return v
		}
		return []any{nil, []any{}, append(v, v...)}[random.IntN(3)]
	}
	return []any{nil, "", "x", -1, 0, false, "global/networks/default"}[random.IntN(7)]
}

// checkCorruptedRequests sends each mutation that a test made to another sandbox, after corrupted copies of it.
// Whatever it makes of them, the sandbox must not fail.
func checkCorruptedRequests(t *testing.T, requests []sandbox.Request) {
	random := rand.New(rand.NewPCG(1, 2))
	c := open(t, sandbox.Options{})
	for _, r := range requests {
		if m, _ := conform.Match(r.Method, &url.URL{Path: r.Path}); !r.Mutation || m.API() == "storage" {
			continue
		}
		for i := range 20 {
			body := string(r.Body)
			if i < 19 && body == "" {
				continue
			} else if i < 19 {
				body = string(mustJSON(corrupt(random, decodeAny(r.Body))))
				if strings.HasSuffix(r.Call, ".insert") { // Leave the name free for the valid request.
					body = strings.Replace(body, `"name":"`+reply{body: decodeAny(r.Body)}.at("name")+`"`, `"name":"corrupted-`+string(rune('a'+i))+`"`, 1)
				}
			}
			got := c.await(c.send(r.Method, r.Path+"?"+r.Query.Encode(), body))
			if got.status == http.StatusInternalServerError || got.outcome() == "INTERNAL_ERROR" {
				t.Errorf("%s %s: %v", r.Call, body, got.body)
			}
			if target := got.at("targetLink"); strings.Contains(target, "/corrupted-") {
				c.send(http.MethodDelete, target, "")
			}
		}
	}
	c.Resources()
}

// startCorrupting starts a sandbox whose traffic also goes through checkCorruptedRequests when the test ends.
func startCorrupting(t *testing.T, tolerate ...string) client {
	c := start(t, sandbox.Options{}, tolerate...)
	t.Cleanup(func() { checkCorruptedRequests(t, c.Requests()) })
	return c
}
