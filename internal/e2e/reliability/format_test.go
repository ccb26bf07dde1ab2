//go:build linux

package reliability

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

// formats returns the format of each deployment's snapshot, and of the one that a migration kept.
func formats(snapshot func(deployment, file string) string) (found []string) {
	for _, deployment := range []string{"default", "interrupted"} {
		for _, file := range []string{"snapshot.jsonl", "snapshot.format1.jsonl"} {
			found = append(found, regexp.MustCompile(`"format":\d`).FindString(snapshot(deployment, file)))
		}
	}
	return found
}

func TestFormat1IsMigratedByTheFirstChange(t *testing.T) {
	t.Parallel()
	for _, where := range []string{"state", "gs://shop-project/team"} {
		t.Run(where, func(t *testing.T) {
			t.Parallel()
			s := newMachine(t)
			e2e.Must(t, os.CopyFS(s.Dir, os.DirFS(testdata("format1"))))
			s.options.Dir = filepath.Join(s.Dir, "state", "sandbox", "cloud")
			s.startCloud()
			s.Flags = append(s.Flags, "--state", where)
			deployments := filepath.Join(s.Dir, "state", "sandbox", "deployments")
			read := func(deployment, file string) string {
				text, _ := os.ReadFile(filepath.Join(deployments, deployment, file)) // it may not be there
				return string(text)
			}
			original := read("default", "snapshot.jsonl")
			if where != "state" {
				read = s.upload(deployments)
			}
			s.Status()
			s.Settled("blueprint.yaml")
			s.Run(words("plan --destroy -d interrupted")...)
			e2e.Expect(t, formats(read), "", `["\"format\":1","","\"format\":1",""]`)

			s.Run(words("install blueprint.yaml --label team=shop")...)
			s.Run(words("heal -d interrupted")...)
			e2e.Expect(t, formats(read), "", `["\"format\":2","\"format\":1","\"format\":2","\"format\":1"]`)
			if read("default", "snapshot.format1.jsonl") != original {
				t.Error("the old snapshot was not kept as it was")
			}
			s.Settled("blueprint.yaml")
			s.Run(words("uninstall -d interrupted")...)
			s.Run(uninstall...)
			e2e.Expect(t, s.made(), "", "null")
		})
	}
}

// upload copies states into the bucket byte for byte, and returns a function that reads one of their files there.
func (s *site) upload(deployments string) func(deployment, file string) string {
	call := func(method, target, query, name string, body []byte) string {
		address := s.Cloud.URL() + target + url.PathEscape("team/sandbox/deployments/"+filepath.ToSlash(name)) + query
		request, err := http.NewRequestWithContext(s.T.Context(), method, address, bytes.NewReader(body))
		e2e.Must(s.T, err)
		response, err := http.DefaultClient.Do(request)
		e2e.Must(s.T, err)
		text, err := io.ReadAll(response.Body)
		e2e.Must(s.T, err, response.Body.Close())
		return string(text)
	}
	for path, f := range readTree(s.T, deployments) {
		if name, _ := filepath.Rel(deployments, path); !f.mode.IsDir() {
			call(http.MethodPost, "/upload/storage/v1/b/shop-project/o?name=", "&uploadType=media", name, f.content)
		}
	}
	return func(deployment, file string) string {
		return call(http.MethodGet, "/storage/v1/b/shop-project/o/", "?alt=media", deployment+"/"+file, nil)
	}
}

func TestFormat2StillOpens(t *testing.T) {
	t.Parallel()
	s := newSite(t, sandbox.Options{})
	e2e.Must(t, os.CopyFS(s.Dir, os.DirFS(testdata("format2"))))
	s.Flags = words("--sandbox --state state")
	e2e.Says(t, s.Run("outputs").Stdout, "team: shop")
	s.Settled("blueprint.yaml")
	e2e.Says(t, s.Run(words("history 1")...).Stdout, "Input port: 80")
	s.Fail(words("uninstall -d base"), "is read by default")
	s.Run(words("install --plan saved.plan")...)
	s.Run(words("install --revision 1")...)
	s.Settled("blueprint.yaml")
	s.Run(uninstall...)

	s.options.Dir = filepath.Join(s.Dir, "state", "sandbox", "cloud")
	s.startCloud()
	s.expectNames()
}
