package acceptance

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

// requestsVariable names a folder for each scenario's requests. Two builds that
// behave alike write the same files, which shows that a refactoring changed nothing.
const requestsVariable = "PROVISION_ACC_REQUESTS"

// incidental matches what differs between two runs of one build. The last is the end of an instance's id.
var incidental = regexp.MustCompile(`pacc[-_]\w+|\[provision \w+\]|requestId=[\w-]+|operation-[\w-]+|/changes/\d+|[fF]ingerprint":"[^"]*|` +
	`ssh-rsa [^ "]+|-----BEGIN[^"]+|\b(198\.1[89]|10\.\d+)\.\d+\.\d+"|"(id|\w+Timestamp|provision)":"[^"]*|[-_][a-z0-9]{6}\b`)

// saveRequests writes every mutation, and once each kind of read, in a fixed order.
func (s *scenario) saveRequests(t testing.TB) {
	dir := os.Getenv(requestsVariable)
	if dir == "" || s.sandbox == nil {
		return
	}
	var mutations, reads []string
	for _, request := range s.sandbox.Requests() {
		if !request.Mutation {
			reads = append(reads, request.Call)
			continue
		}
		for _, body := range unbatched(request) {
			line := fmt.Sprint(request.Method, " ", request.Path, "?", request.Query.Encode(), " ", body)
			mutations = append(mutations, incidental.ReplaceAllString(line, "*"))
		}
	}
	lines := slices.Concat(slices.Sorted(slices.Values(mutations)), slices.Compact(slices.Sorted(slices.Values(reads))))
	name := strings.ReplaceAll(t.Name(), "/", "-") + ".txt"
	e2e.Must(t, os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, name), []byte(strings.Join(lines, "\n")+"\n"), 0o644))
}

// unbatched returns a request's body, or each record set of a DNS change, since timing decides which go together.
func unbatched(request sandbox.Request) (bodies []string) {
	var change e2e.Object
	if request.Call != "dns.changes.create" || json.Unmarshal(request.Body, &change) != nil {
		return []string{string(request.Body)}
	}
	for _, side := range []string{"additions", "deletions"} {
		for _, set := range e2e.Column(change[side], "") {
			bodies = append(bodies, side+" "+set)
		}
	}
	return bodies
}
